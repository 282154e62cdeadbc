/* Area, flux, centroid and bounds of a grown spot, as an accumulator for fold.cl. A step takes one
 * pixel, if its label in `extra` is the start's. */

typedef tr_spot_accumulator accumulator;
typedef tr_spot_settings settings;

INLINE accumulator accumulator_start(void)
{
    const accumulator empty = {
        {REAL_ZERO, REAL_ZERO}, REAL_ZERO, REAL_ZERO, 0, 0, UINT_MAX, UINT_MAX};
    return empty;
}

INLINE void accumulator_merge(accumulator *mine, accumulator other)
{
    tr_spot_accumulator_merge(mine, &other);
}

INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *box,
                            global const uint *extra, uint x, uint y)
{
    const uint label = extra[(y - box->y) * box->width + x - box->x];
    if (label != UINT_MAX && label == extra[box->start])
        tr_spot_accumulator_add(mine, value_to_real(value_at(image, x, y)), x - box->x, y - box->y);
    else
        mine->skipped++;
}
