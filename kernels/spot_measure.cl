/* Area, flux, centroid and bounds of a grown spot, as a tally for fold.cl. A step takes one pixel,
 * if its label in `extra` is the start's. */

typedef tr_spot_tally tally;
typedef tr_spot_settings settings;

INLINE tally tally_start(void)
{
    const tally empty = {{REAL_ZERO, REAL_ZERO}, REAL_ZERO, REAL_ZERO, 0, 0, UINT_MAX, UINT_MAX};
    return empty;
}

INLINE void tally_merge(tally *mine, tally other)
{
    tr_spot_tally_merge(mine, &other);
}

INLINE void tally_add(tally *mine, const view *image, const settings *box, global const uint *extra,
                      uint x, uint y)
{
    const uint label = extra[(y - box->y) * box->width + x - box->x];
    if (label != UINT_MAX && label == extra[box->start])
        tr_spot_tally_add(mine, value_to_real(value_at(image, x, y)), x - box->x, y - box->y);
    else
        mine->skipped++;
}
