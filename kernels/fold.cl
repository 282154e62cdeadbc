/* The shapes of any reduction that keeps an accumulator. The operation's file comes before this
 * one, and defines the types `accumulator` and `settings`, and accumulator_start, accumulator_add
 * and accumulator_merge. One that has a faster way through whole rows defines, on a CPU, BY_ROWS
 * and accumulator_add_row or, on a GPU, BY_CHUNKS, IN_FLIGHT, the type `runner`, and runner_start,
 * runner_add and runner_finish.
 *
 * fold_rows: a work-group takes `band_rows` rows and writes one accumulator. On a GPU its
 * work-items interleave across each row and merge in local memory. fold_columns: writes an
 * accumulator for each column of each band. On a GPU a work-item walks down one column; on a CPU it
 * goes along the band's rows. fold_finish then merges the bands. */

#define FOLD_PARAMETERS                                                                            \
    READER_PARAMETERS, const settings options, global const uint *restrict extra,                  \
        const uint band_rows, global accumulator *restrict accumulators

#if defined(BY_CHUNKS)

/* Goes through the whole chunks of all the rows as one sequence, which the work-items interleave,
 * with IN_FLIGHT loads under way at once. */
INLINE accumulator accumulator_of_chunks(const pixel_reader *image, const settings *options,
                                         uint top, uint bottom, uint first, uint across)
{
    runner mine = runner_start();
    const uint rows_on = GROUP / across, chunks_on = GROUP % across;
    uint y = top + get_local_id(0) / across, index = get_local_id(0) % across;
    while (y < bottom) {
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
        for (uint k = 0; k < IN_FLIGHT; k++)
            if (ys[k] < bottom)
                runner_add(&mine, image, options, &loaded[k], indices[k], ys[k]);
    }
    return runner_finish(&mine, image);
}

INLINE void accumulator_add_rows(accumulator *mine, const pixel_reader *image,
                                 const settings *options, global const uint *extra, uint top,
                                 uint bottom)
{
    const tr_strip *strip = &image->strip;
    const uint first = (strip->x + CHUNK - 1) / CHUNK, end = (strip->x + strip->width) / CHUNK;
    const uint across = end > first ? end - first : 0;
    if (across > 0)
        *mine = accumulator_of_chunks(image, options, top, bottom, first, across);

    /* The pixels left and right of those chunks. */
    const uint left = across ? first * CHUNK - strip->x : strip->width;
    const uint ragged = strip->width - across * CHUNK;
    if (ragged == 0)
        return;
    accumulator edges = accumulator_start();
    for (uint next = get_local_id(0); next < ragged * (bottom - top); next += GROUP) {
        const uint x = next % ragged + (next % ragged < left ? 0 : across * CHUNK);
        accumulator_add(&edges, image, options, extra, strip->x + x, top + next / ragged);
    }
    accumulator_merge(mine, edges);
}

#else

INLINE void accumulator_add_rows(accumulator *mine, const pixel_reader *image,
                                 const settings *options, global const uint *extra, uint top,
                                 uint bottom)
{
    const uint right = image->strip.x + image->strip.width;
    for (uint y = top; y < bottom; y++)
#ifdef BY_ROWS
        accumulator_add_row(mine, image, options, image->strip.x, right, y);
#else
#pragma unroll 2
        for (uint x = image->strip.x + get_local_id(0); x < right; x += GROUP)
            accumulator_add(mine, image, options, extra, x, y);
#endif
}

#endif

KERNEL void fold_rows(FOLD_PARAMETERS)
{
    OPEN_READER;
    const settings chosen = options;
    const uint top = get_group_id(0) * band_rows, bottom = min(top + band_rows, strip.height);
    accumulator mine = accumulator_start();
    accumulator_add_rows(&mine, image, &chosen, extra, strip.y + top, strip.y + bottom);
    MERGE_GROUP(accumulator, mine, accumulator_merge)
    if (get_local_id(0) == 0)
        accumulators[get_group_id(0)] = mine;
}

KERNEL void fold_columns(FOLD_PARAMETERS)
{
    OPEN_READER;
    const settings chosen = options;
#if GPU_SHAPE
    const uint tiles = (strip.width + GROUP - 1) / GROUP, band = get_group_id(0) / tiles;
    const uint x = get_group_id(0) % tiles * GROUP + get_local_id(0);
    const uint top = band * band_rows, bottom = min(top + band_rows, strip.height);
    if (x >= strip.width)
        return;
    accumulator mine = accumulator_start();
    for (uint y = top; y < bottom; y++)
        accumulator_add(&mine, image, &chosen, extra, strip.x + x, strip.y + y);
    accumulators[(size_t)band * strip.width + x] = mine;
#else
    const uint top = get_group_id(0) * band_rows, bottom = min(top + band_rows, strip.height);
    accumulators += get_group_id(0) * strip.width;
    /* Eight rows at a time, so that an accumulator is not stored for every pixel. */
    for (uint y = top; y < bottom; y += 8)
        for (uint x = 0; x < strip.width; x++) {
            accumulator mine = y == top ? accumulator_start() : accumulators[x];
            for (uint row = y; row < min(y + 8, bottom); row++)
                accumulator_add(&mine, image, &chosen, extra, strip.x + x, strip.y + row);
            accumulators[x] = mine;
        }
#endif
}

/* Leaves each column's whole accumulator in the first band. */
KERNEL void fold_finish(const uint width, const uint bands, global accumulator *accumulators)
{
    FOR_MY_SHARE(x, width)
    {
        accumulator mine = accumulators[x];
        for (uint band = 1; band < bands; band++)
            accumulator_merge(&mine, accumulators[(size_t)band * width + x]);
        accumulators[x] = mine;
    }
}
