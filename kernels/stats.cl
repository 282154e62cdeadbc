/* Count, sum, deviations and extremes, as a tally for fold.cl. A step takes one pixel. Whole rows
 * go faster: a GPU work-item has several chunks in flight, and grey integers are gathered in
 * integers, with the extremes' exact places looked up once at the end. */

typedef tr_stats_tally tally;
typedef uint settings; /* there are none */

INLINE tally tally_start(void)
{
    const tally empty = {{REAL_ZERO}};
    return empty;
}

#define tally_merge tr_stats_tally_merge

#define add_value(mine, pixel, at) tr_stats_tally_add(mine, value_to_real(pixel), at)

INLINE void tally_add(tally *mine, const view *image, const settings *options,
                      global const uint *extra, uint x, uint y)
{
    add_value(mine, value_at(image, x, y), y * image->piece.image_width + x);
}

#define GREY_INTEGERS (EXACT && CHANNELS == 1)

#if GREY_INTEGERS

/* The extremes are known only by the run in which they first appear. */
typedef struct {
    ulong sum, squares;
    uint count, min, min_run;
    int max;
    uint max_run;
} integers;

#define NO_INTEGERS                                                                                \
    {                                                                                              \
        0, 0, 0, UINT_MAX, 0, -1, 0                                                                \
    }

#if SAMPLE_BYTES == 1
typedef uint run_squares;
#else
typedef ulong run_squares;
#endif

/* Adds a run of up to 4096 pixels, which starts at `at` and whose pixel i is `pixel`. */
#define ADD_RUN(all, at, length, pixel)                                                            \
    do {                                                                                           \
        uint sum = 0, low = UINT_MAX, high = 0;                                                    \
        run_squares squares = 0;                                                                   \
        UNROLL_RUN for (size_t i = 0; i < (length); i++)                                           \
        {                                                                                          \
            const uint number = (pixel);                                                           \
            sum += number;                                                                         \
            squares += (run_squares)number * number;                                               \
            low = number < low ? number : low;                                                     \
            high = number > high ? number : high;                                                  \
        }                                                                                          \
        (all).sum += sum;                                                                          \
        (all).squares += squares;                                                                  \
        (all).count += (length);                                                                   \
        (all).min_run = low < (all).min ? (at) : (all).min_run;                                    \
        (all).max_run = (int)high > (all).max ? (at) : (all).max_run;                              \
        (all).min = min(low, (all).min);                                                           \
        (all).max = max((int)high, (all).max);                                                     \
    } while (0)

INLINE uint find_in_run(const view *image, uint at, uint wanted)
{
    const uint width = image->piece.image_width;
    global const sample *run = row_at(image, at / width) + at % width;
#if GPU_SHAPE
    const chunk loaded = load_chunk(image, at % width / CHUNK, at / width);
    uint place = 0;
#pragma unroll
    for (int lane = CHUNK - 1; lane >= 0; lane--)
        place = chunk_sample(&loaded, lane) == wanted ? lane : place;
#else
    uint place = 0;
    while (run[place] != wanted)
        place++;
#endif
    return at + place;
}

INLINE void merge_integers(tally *mine, const view *image, integers all)
{
    if (all.count == 0)
        return;
    /* About an integer near the mean, where the sums are smallest. */
    const ulong pivot = (uint)((float)all.sum / all.count);
    tally more = tally_start();
    more.sum.rounded = real_from_long(all.sum);
    more.pivot = real_from_long(pivot);
    more.deviations = real_from_long(all.sum - pivot * all.count);
    more.squares = real_from_long(all.squares - pivot * (2 * all.sum - pivot * all.count));
    more.min = real_from_long((int)all.min);
    more.max = real_from_long(all.max);
    more.count = all.count;
    more.min_at = find_in_run(image, all.min_run, all.min);
    more.max_at = find_in_run(image, all.max_run, all.max);
    tally_merge(mine, more);
}

#endif

#if GPU_SHAPE

#define OWN_ROWS
#define UNROLL_RUN _Pragma("unroll")
#define IN_FLIGHT (CHANNELS == 1 && HAS_FP64 ? 4 : 1)

INLINE void tally_add_rows(tally *mine, const view *image, const settings *options,
                           global const uint *extra, uint top, uint bottom)
{
    const tr_piece *piece = &image->piece;
    const uint first = (piece->x + CHUNK - 1) / CHUNK, end = (piece->x + piece->width) / CHUNK;
    const uint across = end > first ? end - first : 0;
#if GREY_INTEGERS
    integers all = NO_INTEGERS;
#endif
    /* The whole chunks of all the rows, as one sequence that the work-items interleave. */
    const uint count = across * (bottom - top);
    const uint rows_on = across ? GROUP / across : 0, chunks_on = across ? GROUP % across : 0;
    uint y = top + get_local_id(0) / max(across, 1U), index = get_local_id(0) % max(across, 1U);
    for (uint next = get_local_id(0); next < count; next += IN_FLIGHT * GROUP) {
        chunk loaded[IN_FLIGHT];
        uint indices[IN_FLIGHT], ys[IN_FLIGHT];
#pragma unroll
        for (uint k = 0; k < IN_FLIGHT; k++) {
            indices[k] = first + index;
            ys[k] = y;
            loaded[k] = load_chunk(image, indices[k], min(y, bottom - 1));
            index += chunks_on;
            y += rows_on + (index >= across);
            index -= index >= across ? across : 0;
        }
#pragma unroll
        for (uint k = 0; k < IN_FLIGHT; k++) {
            if (ys[k] >= bottom)
                break;
            const uint at = ys[k] * piece->image_width + indices[k] * CHUNK;
#if GREY_INTEGERS
            ADD_RUN(all, at, CHUNK, chunk_sample(&loaded[k], i));
#else
#pragma unroll
            for (uint lane = 0; lane < CHUNK; lane++)
                add_value(mine, chunk_value(image, &loaded[k], lane, indices[k], ys[k]), at + lane);
#endif
        }
    }
#if GREY_INTEGERS
    merge_integers(mine, image, all);
#endif

    /* The pixels left and right of those chunks. */
    const uint left = across ? first * CHUNK - piece->x : piece->width;
    const uint ragged = piece->width - across * CHUNK;
    tally edges = tally_start();
    for (uint next = get_local_id(0); next < ragged * (bottom - top); next += GROUP) {
        const uint x = next % ragged + (next % ragged < left ? 0 : across * CHUNK);
        tally_add(&edges, image, options, extra, piece->x + x, top + next / ragged);
    }
    tally_merge(mine, edges);
}

#elif GREY_INTEGERS

#define OWN_ROWS
#define UNROLL_RUN

INLINE void tally_add_rows(tally *mine, const view *image, const settings *options,
                           global const uint *extra, uint top, uint bottom)
{
    const uint right = image->piece.x + image->piece.width;
    integers all = NO_INTEGERS;
    for (uint y = top; y < bottom; y++)
        for (uint x = image->piece.x; x < right; x += 4096) {
            global const sample *run = row_at(image, y) + x;
            const uint length = min(right - x, 4096U);
            ADD_RUN(all, y * image->piece.image_width + x, length, run[i]);
        }
    merge_integers(mine, image, all);
}

#endif
