/* The shapes of any reduction that keeps a tally. The operation's file comes before this one, and
 * defines the types `tally` and `settings`, and tally_start, tally_add and tally_merge. One that
 * has a faster way through whole rows defines OWN_ROWS and tally_add_rows or, on a GPU, BY_CHUNKS,
 * IN_FLIGHT, the type `runner`, and runner_start, runner_add and runner_finish.
 *
 * fold_rows: a work-group takes `band_rows` rows and writes one tally. On a GPU its work-items
 * interleave across each row and merge in local memory.
 * fold_columns: writes a tally for each column of each band. On a GPU a work-item walks down one
 * column; on a CPU it goes along the band's rows. fold_finish then merges the bands. */

#define FOLD_PARAMETERS                                                                            \
    VIEW_PARAMETERS, const settings options, global const uint *restrict extra,                    \
        const uint band_rows, global tally *restrict tallies

#if defined(BY_CHUNKS)

/* Goes through the whole chunks of all the rows as one sequence, which the work-items interleave,
 * with IN_FLIGHT loads under way at once. */
INLINE tally tally_of_chunks(const view *image, const settings *options, uint top, uint bottom,
                             uint first, uint across)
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

INLINE void tally_add_rows(tally *mine, const view *image, const settings *options,
                           global const uint *extra, uint top, uint bottom)
{
    const tr_piece *piece = &image->piece;
    const uint first = (piece->x + CHUNK - 1) / CHUNK, end = (piece->x + piece->width) / CHUNK;
    const uint across = end > first ? end - first : 0;
    if (across > 0)
        *mine = tally_of_chunks(image, options, top, bottom, first, across);

    /* The pixels left and right of those chunks. */
    const uint left = across ? first * CHUNK - piece->x : piece->width;
    const uint ragged = piece->width - across * CHUNK;
    if (ragged == 0)
        return;
    tally edges = tally_start();
    for (uint next = get_local_id(0); next < ragged * (bottom - top); next += GROUP) {
        const uint x = next % ragged + (next % ragged < left ? 0 : across * CHUNK);
        tally_add(&edges, image, options, extra, piece->x + x, top + next / ragged);
    }
    tally_merge(mine, edges);
}

#elif !defined(OWN_ROWS)

INLINE void tally_add_rows(tally *mine, const view *image, const settings *options,
                           global const uint *extra, uint top, uint bottom)
{
    const uint right = image->piece.x + image->piece.width;
    for (uint y = top; y < bottom; y++)
#pragma unroll 2
        for (uint x = image->piece.x + get_local_id(0); x < right; x += GROUP)
            tally_add(mine, image, options, extra, x, y);
}

#endif

KERNEL void fold_rows(FOLD_PARAMETERS)
{
    OPEN_VIEW;
    const settings chosen = options;
    const uint top = get_group_id(0) * band_rows, bottom = min(top + band_rows, piece.height);
    tally mine = tally_start();
    tally_add_rows(&mine, image, &chosen, extra, piece.y + top, piece.y + bottom);
#if GROUP > 1
    local tally upper[GROUP / 2];
    const uint me = get_local_id(0);
    for (uint rest = GROUP / 2; rest > 0; rest /= 2) {
        if (me >= rest && me < 2 * rest)
            upper[me - rest] = mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < rest)
            tally_merge(&mine, upper[me]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    if (get_local_id(0) == 0)
        tallies[get_group_id(0)] = mine;
}

KERNEL void fold_columns(FOLD_PARAMETERS)
{
    OPEN_VIEW;
    const settings chosen = options;
#if GPU_SHAPE
    const uint tiles = (piece.width + GROUP - 1) / GROUP, band = get_group_id(0) / tiles;
    const uint x = get_group_id(0) % tiles * GROUP + get_local_id(0);
    const uint top = band * band_rows, bottom = min(top + band_rows, piece.height);
    if (x >= piece.width)
        return;
    tally mine = tally_start();
    for (uint y = top; y < bottom; y++)
        tally_add(&mine, image, &chosen, extra, piece.x + x, piece.y + y);
    tallies[(size_t)band * piece.width + x] = mine;
#else
    const uint top = get_group_id(0) * band_rows, bottom = min(top + band_rows, piece.height);
    tallies += get_group_id(0) * piece.width;
    /* Eight rows at a time, so that a tally is not stored for every pixel. */
    for (uint y = top; y < bottom; y += 8)
        for (uint x = 0; x < piece.width; x++) {
            tally mine = y == top ? tally_start() : tallies[x];
            for (uint row = y; row < min(y + 8, bottom); row++)
                tally_add(&mine, image, &chosen, extra, piece.x + x, piece.y + row);
            tallies[x] = mine;
        }
#endif
}

/* Leaves each column's whole tally in the first band. */
KERNEL void fold_finish(const uint width, const uint bands, global tally *tallies)
{
    FOR_MY_SHARE(x, width)
    {
        tally mine = tallies[x];
        for (uint band = 1; band < bands; band++)
            tally_merge(&mine, tallies[(size_t)band * width + x]);
        tallies[x] = mine;
    }
}
