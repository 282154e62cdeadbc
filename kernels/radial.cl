/* The statistics of each ring about a centre, for each band of rows; fold_finish then
 * merges the bands. On a GPU a work-item takes one ring in one band, and finds where each row
 * crosses it, so neighbours read neighbouring pixels and nothing is shared. On a CPU a work-item
 * goes along its band's rows, and finds each pixel's ring. */

#if GPU_SHAPE

INLINE void add_stretch(accumulator *mine, const pixel_reader *image, const tr_rings rings,
                        uint ring, uint y, int left, int right)
{
    const int end = min(right, (int)(image->strip.x + image->strip.width) - 1);
    for (int x = max(left, (int)image->strip.x); x <= end; x++)
        if (tr_ring_holds(ring, tr_rings_square(&rings, x, y)))
            tr_stats_accumulator_add(mine, real_at(image, x, y), 0);
}

KERNEL void accumulator_rings(READER_PARAMETERS, const tr_rings rings, const uint band_rows,
                              global accumulator *restrict accumulators)
{
    OPEN_READER;
    const uint tiles = (rings.count + GROUP - 1) / GROUP, band = get_group_id(0) / tiles;
    const uint index = get_group_id(0) % tiles * GROUP + get_local_id(0),
               ring = rings.first + index;
    if (index >= rings.count)
        return;
    const float centre = real_to_float(rings.x);
    const real inner = tr_ring_start(ring), outer = tr_ring_start(ring + 1);
    accumulator mine = accumulator_start();
    for (uint row = band * band_rows; row < min((band + 1) * band_rows, strip.height); row++) {
        const uint y = strip.y + row;
        const real dy = real_sub(real_from_long((int)y), rings.y), rise = real_mul(dy, dy);
        if (!real_less(rise, outer))
            continue;
        /* Floats find the two stretches with a margin, and each pixel is then tested exactly. */
        const float near = sqrt(fmax(real_to_float(real_sub(inner, rise)), 0.0f));
        const float far = sqrt(real_to_float(real_sub(outer, rise)));
        const float margin = 0.01f + 1e-6f * (far + fabs(centre));
        const int left_end = (int)floor(centre - near + margin);
        add_stretch(&mine, image, rings, ring, y, (int)ceil(centre - far - margin), left_end);
        add_stretch(&mine, image, rings, ring, y,
                    max((int)ceil(centre + near - margin), left_end + 1),
                    (int)floor(centre + far + margin));
    }
    accumulators[(size_t)band * rings.count + index] = mine;
}

#else

KERNEL void accumulator_rings(READER_PARAMETERS, const tr_rings rings, const uint band_rows,
                              global accumulator *restrict accumulators)
{
    OPEN_READER;
    const uint top = get_group_id(0) * band_rows, bottom = min(top + band_rows, strip.height);
    accumulators += get_group_id(0) * rings.count;
    for (uint index = 0; index < rings.count; index++)
        accumulators[index] = accumulator_start();
    const tr_rings wanted = rings;
    for (uint y = strip.y + top; y < strip.y + bottom; y++)
        ring_stats_add_row(accumulators, image, &wanted, strip.x, strip.x + strip.width, y);
}

#endif
