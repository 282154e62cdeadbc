/* Count, sum, deviations and extremes, as an accumulator for fold.cl. A step takes one pixel. Plain
 * grey goes faster, a run at a time in its own type: there an extreme is known only by the run in
 * which it first appears, and its place is looked up once, at the end. */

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

#define BY_INTEGERS (PLAIN_GREY && SAMPLE_BYTES <= 2)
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

/* Not min() and max(), which are undefined for the infinities that floats start from. */
INLINE void note_run(extremes *seen, extreme low, extreme high, uint at)
{
    seen->min_run = low < seen->min ? at : seen->min_run;
    seen->max_run = high > seen->max ? at : seen->max_run;
    seen->min = low < seen->min ? low : seen->min;
    seen->max = high > seen->max ? high : seen->max;
}

#if GPU_SHAPE
/* A chunk's run starts at the first pixel that it holds. */
INLINE uint chunk_start(const pixel_reader *image, const chunk *loaded, uint index, uint y)
{
    return y * image->strip.image_width + index * CHUNK + 31 - clz(loaded->held & -loaded->held);
}
#endif

INLINE uint find_in_run(const pixel_reader *image, uint at, extreme wanted)
{
    const uint width = image->strip.image_width;
    uint place = 0;
#if GPU_SHAPE
    const chunk loaded = load_chunk(image, at % width / CHUNK, at / width);
    const int first = at % width % CHUNK;
#pragma unroll
    for (int lane = CHUNK - 1; lane >= 0; lane--)
        if (lane >= first && chunk_holds(&loaded, lane) && chunk_sample(&loaded, lane) == wanted)
            place = lane - first;
#else
    while (row_at(image, at / width)[at % width + place] != wanted ||
           !is_held(image, at % width + place, at / width))
        place++;
#endif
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

/* Adds a run of up to 4096 pixels, which starts at `at` and whose pixel i is `pixel`. Only
 * those count for which `is_kept` is true: `kept` of them. */
#define ADD_RUN(mine, at, length, pixel, is_kept, kept)                                            \
    do {                                                                                           \
        uint sum = 0, low = INT_MAX, high = 0;                                                     \
        run_squares squares = 0;                                                                   \
        UNROLL_RUN for (size_t i = 0; i < (length); i++)                                           \
        {                                                                                          \
            const uint stored = (pixel), keep = (is_kept) ? UINT_MAX : 0;                          \
            const uint number = stored & keep, raised = stored | ~keep;                            \
            sum += number;                                                                         \
            squares += (run_squares)number * number;                                               \
            low = raised < low ? raised : low;                                                     \
            high = number > high ? number : high;                                                  \
        }                                                                                          \
        (mine)->sum += sum;                                                                        \
        (mine)->squares += squares;                                                                \
        (mine)->count += (kept);                                                                   \
        (mine)->skipped += (length) - (kept);                                                      \
        if ((kept) > 0)                                                                            \
            note_run(&(mine)->seen, low, high, at);                                                \
    } while (0)

INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    accumulator whole = accumulator_start();
    whole.skipped = mine->skipped;
    if (mine->count == 0)
        return whole;
    /* About an integer near the mean, where the sums are smallest. */
    const ulong pivot = (uint)((float)mine->sum / mine->count);
    whole.sum.rounded = real_from_long(mine->sum);
    whole.pivot = real_from_long(pivot);
    whole.deviations = real_from_long(mine->sum - pivot * mine->count);
    whole.squares = real_from_long(mine->squares - pivot * (2 * mine->sum - pivot * mine->count));
    whole.count = mine->count;
    place_extremes(&whole, image, &mine->seen);
    return whole;
}

#elif BY_FLOATS

typedef struct {
    extremes seen;
    double sum, deviations, squares;
    float pivot;
    uint count, visited;
} runner;

/* The pivot stands in for a value that does not count: it adds no deviation and no new extreme. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *options,
                       const chunk *loaded, uint index, uint y)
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
        low = fmin(low, number);
        high = fmax(high, number);
    }
    mine->visited += CHUNK;
    if (mine->count > 0)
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
#endif

#if BY_FLOATS || (BY_INTEGERS && GPU_SHAPE)
#define BY_CHUNKS
#define IN_FLIGHT 4
#endif

#if BY_INTEGERS && GPU_SHAPE

#if SAMPLE_BYTES == 1 && HAS_DP4A

/* Bytes arrive faster than they can be taken apart, so NVIDIA's dot product of four does the sums,
 * and words are compared whole, with each byte in turn on top. */
INLINE uint add_dot(uint sum, uint a, uint b)
{
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

INLINE void add_chunk(runner *mine, const chunk *loaded, uint at, const bool whole)
{
    uint sum = 0, squares = 0, low = UINT_MAX, high = 0;
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        const uint keep = whole ? UINT_MAX : chunk_word_mask(loaded, i);
        const uint word = loaded->words[i] & keep, raised = loaded->words[i] | ~keep;
        sum = add_dot(sum, word, 0x01010101);
        squares = add_dot(squares, word, word);
#pragma unroll
        for (uint byte = 0; byte < 4; byte++) {
            low = min(low, raised << 8 * byte);
            high = max(high, word << 8 * byte);
        }
    }
    const uint kept = whole ? CHUNK : popcount(loaded->held);
    mine->sum += sum;
    mine->squares += squares;
    mine->count += kept;
    mine->skipped += CHUNK - kept;
    note_run(&mine->seen, low >> 24, high >> 24, at);
}

#else

#define UNROLL_RUN _Pragma("unroll")

INLINE void add_chunk(runner *mine, const chunk *loaded, uint at, const bool whole)
{
    const uint kept = whole ? CHUNK : popcount(loaded->held);
    ADD_RUN(mine, at, CHUNK, chunk_sample(loaded, i), whole || chunk_holds(loaded, i), kept);
}

#endif

/* Only the chunks on a mask's border pay for it. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *options,
                       const chunk *loaded, uint index, uint y)
{
    if (loaded->held == WHOLE_CHUNK)
        add_chunk(mine, loaded, chunk_start(image, loaded, index, y), true);
    else if (loaded->held != 0)
        add_chunk(mine, loaded, chunk_start(image, loaded, index, y), false);
    else
        mine->skipped += CHUNK;
}

#elif BY_INTEGERS

#define OWN_ROWS
#define UNROLL_RUN
#define LONGEST_RUN 4096U

/* How many pixels from x the mask holds without a gap, in steps of 64, up to `most`. */
INLINE uint held_length(const pixel_reader *image, uint x, uint y, uint most)
{
    uint length = MASKED ? 0 : most;
    while (length < most && held_from(image, x + length, y, min(most - length, 64U)) == ALL_HELD)
        length += 64;
    return min(length, most);
}

INLINE void runner_add_row(runner *mine, const pixel_reader *image, uint x, uint right, uint y)
{
    for (uint length; x < right; x += length) {
        global const sample *run = row_at(image, y) + x;
        const uint at = y * image->strip.image_width + x;
        length = held_length(image, x, y, min(right - x, LONGEST_RUN));
        if (!MASKED || length > 0) {
            ADD_RUN(mine, at, length, run[i], true, length);
            continue;
        }
        length = min(right - x, 32U);
        const uint held = (uint)held_from(image, x, y, length) & UINT_MAX >> (32 - length);
        const uint kept = popcount(held);
        if (kept > 0)
            ADD_RUN(mine, at, length, run[i], held >> (uint)i & 1, kept);
        else
            mine->skipped += length;
    }
}

INLINE void accumulator_add_rows(accumulator *whole, const pixel_reader *image,
                                 const settings *options, global const uint *extra, uint top,
                                 uint bottom)
{
    runner mine = runner_start();
    for (uint y = top; y < bottom; y++)
        runner_add_row(&mine, image, image->strip.x, image->strip.x + image->strip.width, y);
    *whole = runner_finish(&mine, image);
}

#endif
