/* The shapes of any reduction that keeps an accumulator. The operation's file comes before this
 * one, and defines the types `accumulator` and `settings`, and accumulator_start, accumulator_add
 * and accumulator_merge. One that has a faster way through whole rows defines, on a CPU, BY_ROWS
 * and accumulator_add_row or, on a GPU, BY_CHUNKS, the type `runner`, and runner_start,
 * runner_add_pile and runner_finish.
 *
 * fold_rows: a work-group takes `band_rows` rows and writes one accumulator. On a GPU its
 * work-items interleave across each row, or take piles, and merge in local memory. fold_columns:
 * writes an accumulator for each column of each band. On a GPU a work-item walks down one column;
 * on a CPU it goes along the band's rows. fold_finish then merges the bands. */

#define FOLD_PARAMETERS                                                                            \
    READER_PARAMETERS, const settings options, global const uint *restrict extra,                  \
        const uint band_rows, global accumulator *restrict accumulators

#if defined(BY_CHUNKS)

INLINE accumulator accumulator_of_chunks(const pixel_reader *image, const settings *options,
                                         block all, uint me, uint workers)
{
    runner mine = runner_start();
    pile next;
    for (uint number = me; find_pile(all, workers, number, &next); number += workers)
        runner_add_pile(&mine, image, options, next);
    return runner_finish(&mine, image);
}

/* Unless a work-group must keep to its `own_rows`, all of them share the whole chunks of all bands,
 * so that piles may be taller than a band. */
INLINE void accumulator_add_rows(accumulator *mine, const pixel_reader *image,
                                 const settings *options, global const uint *extra, uint top,
                                 uint bottom, bool own_rows)
{
    const tr_strip *strip = &image->strip;
    const uint first = (strip->x + CHUNK - 1) / CHUNK, end = (strip->x + strip->width) / CHUNK;
    const uint across = end > first ? end - first : 0;
    const block whole_chunks = {first, across, own_rows ? top : strip->y,
                                own_rows ? bottom : strip->y + strip->height};
    if (across > 0)
        *mine = accumulator_of_chunks(image, options, whole_chunks,
                                      own_rows ? get_local_id(0) : get_global_id(0),
                                      own_rows ? GROUP : get_global_size(0));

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
                                 uint bottom, bool own_rows)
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
    accumulator_add_rows(&mine, image, &chosen, extra, strip.y + top, strip.y + bottom,
                         band_rows == 1);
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
