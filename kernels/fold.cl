/* The shapes of any reduction that keeps a tally. The operation's file comes before this one, and
 * defines the types `tally` and `settings`, and tally_start, tally_add and tally_merge. One that
 * has a faster way through whole rows defines OWN_ROWS and tally_add_rows.
 *
 * fold_rows: a work-group takes `band_rows` rows and writes one tally. On a GPU its work-items
 * interleave across each row and merge in local memory.
 * fold_columns: writes a tally for each column of each band. On a GPU a work-item walks down one
 * column; on a CPU it goes along the band's rows. fold_finish then merges the bands. */

#define FOLD_PARAMETERS                                                                            \
    VIEW_PARAMETERS, const settings options, global const uint *restrict extra,                    \
        const uint band_rows, global tally *restrict tallies

#ifndef OWN_ROWS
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
