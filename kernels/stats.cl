/* Count, sum, deviations and extremes, as an accumulator for fold.cl. A step takes one pixel. A CPU
 * takes whole rows, through cpu/summary.h. On a GPU plain grey goes a chunk at a time in its own
 * type: there an extreme is known only by the chunk in which it first appears, and its place is
 * looked up once, at the end. */

typedef tr_stats_accumulator accumulator;
typedef uint settings; /* there are none */

INLINE accumulator accumulator_start(void)
{
    const accumulator empty = {{REAL_ZERO}};
    return empty;
}

#define accumulator_merge tr_stats_accumulator_merge

INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *options,
                            global const uint *extra, uint x, uint y)
{
    tr_stats_accumulator_add(mine, real_at(image, x, y), y * image->strip.image_width + x);
}

#if !GPU_SHAPE
#define BY_ROWS
#define accumulator_add_row(mine, image, options, x, right, y)                                     \
    stats_add_row(mine, image, x, right, y)
#endif

#define BY_INTEGERS (PLAIN_GREY && SAMPLE_BYTES <= 2 && GPU_SHAPE)
#define BY_FLOATS (PLAIN_GREY && SAMPLE_BYTES == 4 && GPU_SHAPE && HAS_FP64 && KEEPS_TINY_FLOATS)

#if BY_INTEGERS || BY_FLOATS

#if BY_INTEGERS
typedef int extreme;
#define NO_EXTREMES                                                                                \
    {                                                                                              \
        INT_MAX, -1                                                                                \
    }
#else
typedef float extreme;
#define NO_EXTREMES                                                                                \
    {                                                                                              \
        INFINITY, -INFINITY                                                                        \
    }
#endif

typedef struct {
    extreme min, max;
    uint min_run, max_run;
} extremes;

/* Chunks come in any order, and the first of equal extremes wins. Not min() and max(), which are
 * undefined for the infinities that floats start from. */
INLINE void note_run(extremes *seen, extreme low, extreme high, uint at)
{
    const bool lower = (low < seen->min) | ((low == seen->min) & (at < seen->min_run));
    const bool higher = (high > seen->max) | ((high == seen->max) & (at < seen->max_run));
    seen->min_run = lower ? at : seen->min_run;
    seen->max_run = higher ? at : seen->max_run;
    seen->min = lower ? low : seen->min;
    seen->max = higher ? high : seen->max;
}

/* A chunk's run starts at the first pixel that it holds. */
INLINE uint chunk_start(const pixel_reader *image, const chunk *loaded, uint index, uint y)
{
    return y * image->strip.image_width + index * CHUNK + 31 - clz(loaded->held & -loaded->held);
}

INLINE uint find_in_run(const pixel_reader *image, uint at, extreme wanted)
{
    const uint width = image->strip.image_width;
    uint place = 0;
    const chunk loaded = load_chunk(image, at % width / CHUNK, at / width);
    const int first = at % width % CHUNK;
#pragma unroll
    for (int lane = CHUNK - 1; lane >= 0; lane--)
        if (lane >= first && chunk_holds(&loaded, lane) && chunk_sample(&loaded, lane) == wanted)
            place = lane - first;
    return at + place;
}

INLINE void place_extremes(accumulator *whole, const pixel_reader *image, const extremes *seen)
{
    whole->min = sample_to_real(seen->min);
    whole->max = sample_to_real(seen->max);
    whole->min_at = find_in_run(image, seen->min_run, seen->min);
    whole->max_at = find_in_run(image, seen->max_run, seen->max);
}

#endif

#if BY_INTEGERS

typedef struct {
    extremes seen;
    ulong sum, squares;
    uint count, skipped;
} runner;

#if SAMPLE_BYTES == 1
typedef uint run_squares;
#else
typedef ulong run_squares;
#endif

INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    accumulator whole = accumulator_start();
    if (mine->count > 0) {
        const tr_spread spread = {mine->squares, mine->sum};
        whole = tr_stats_of_spread(spread, mine->count);
        place_extremes(&whole, image, &mine->seen);
    }
    whole.skipped = mine->skipped;
    return whole;
}

#elif BY_FLOATS

typedef struct {
    extremes seen;
    double sum, deviations, squares;
    float pivot;
    uint count, visited;
} runner;

/* The pivot stands in for a value that does not count: it adds no deviation. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const chunk *loaded, uint index,
                       uint y)
{
    if (mine->count == 0)
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++)
            if (chunk_holds(loaded, lane) && isfinite(chunk_sample(loaded, lane)))
                mine->pivot = chunk_sample(loaded, lane);
    float low = INFINITY, high = -INFINITY;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const bool finite = chunk_holds(loaded, lane) && isfinite(chunk_sample(loaded, lane));
        const float number = finite ? chunk_sample(loaded, lane) : mine->pivot;
        const double deviation = (double)number - mine->pivot;
        if (finite) {
            mine->sum += number;
            mine->count++;
        }
        mine->deviations += deviation;
        mine->squares = fma(deviation, deviation, mine->squares);
        low = fmin(low, finite ? number : INFINITY);
        high = fmax(high, finite ? number : -INFINITY);
    }
    mine->visited += CHUNK;
    note_run(&mine->seen, low, high, chunk_start(image, loaded, index, y));
}

INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    accumulator whole = {.sum = {mine->sum},
                         .pivot = mine->pivot,
                         .deviations = mine->deviations,
                         .squares = mine->squares,
                         .count = mine->count,
                         .skipped = mine->visited - mine->count};
    if (mine->count > 0)
        place_extremes(&whole, image, &mine->seen);
    return whole;
}

#endif

#if BY_INTEGERS || BY_FLOATS
INLINE runner runner_start(void)
{
    const runner empty = {NO_EXTREMES};
    return empty;
}

#define BY_CHUNKS
#endif

#if BY_INTEGERS

INLINE void note_chunk(runner *mine, uint kept, uint sum, run_squares squares, uint low, uint high,
                       uint at)
{
    mine->sum += sum;
    mine->squares += squares;
    mine->count += kept;
    mine->skipped += CHUNK - kept;
    note_run(&mine->seen, low, high, at);
}

#if SAMPLE_BYTES == 1 && NVIDIA >= 7

/* Bytes arrive faster than they can be taken apart, so NVIDIA's dot product of four does the sums,
 * and words are compared whole, with each byte in turn on top. */
INLINE void add_chunk(runner *mine, const chunk *loaded, uint at, const bool whole)
{
    uint sum = 0, squares = 0, low = UINT_MAX, high = 0;
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        const uint keep = whole ? UINT_MAX : word_mask(loaded->held, i);
        const uint word = loaded->words[i] & keep, raised = loaded->words[i] | ~keep;
        sum = add_dot(sum, word, 0x01010101);
        squares = add_dot(squares, word, word);
#pragma unroll
        for (uint byte = 0; byte < 4; byte++) {
            low = min(low, raised << 8 * byte);
            high = max(high, word << 8 * byte);
        }
    }
    note_chunk(mine, whole ? CHUNK : popcount(loaded->held), sum, squares, low >> 24, high >> 24,
               at);
}

#else

INLINE void add_chunk(runner *mine, const chunk *loaded, uint at, const bool whole)
{
    uint sum = 0, low = INT_MAX, high = 0;
    run_squares squares = 0;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const uint stored = chunk_sample(loaded, lane);
        const uint keep = whole || chunk_holds(loaded, lane) ? UINT_MAX : 0, number = stored & keep;
        sum += number;
        squares += (run_squares)number * number;
        low = min(low, stored | ~keep);
        high = max(high, number);
    }
    note_chunk(mine, whole ? CHUNK : popcount(loaded->held), sum, squares, low, high, at);
}

#endif

/* Only the chunks on a mask's border pay for it. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const chunk *loaded, uint index,
                       uint y)
{
    if (loaded->held == WHOLE_CHUNK)
        add_chunk(mine, loaded, chunk_start(image, loaded, index, y), true);
    else if (loaded->held != 0)
        add_chunk(mine, loaded, chunk_start(image, loaded, index, y), false);
    else
        mine->skipped += CHUNK;
}

#endif

#ifdef BY_CHUNKS
INLINE void runner_add_pile(runner *mine, const pixel_reader *image, const settings *options,
                            pile next)
{
    FOR_CHUNKS_OF(next, 4, true, runner_add(mine, image, loaded, next.index, y))
}
#endif
