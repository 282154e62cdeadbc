/* Light weighed by solid angle, over slices of regions as in regions.cl: a work-group takes one
 * slice, as far as it is in the strip. On a GPU the group splits into teams, larger for longer
 * runs, whose members interleave across a run. On a CPU one work-item goes along the runs, through
 * cpu/light.h.
 *
 * Built with PROJECTION. `list` holds a tr_slice for each work-group, and then their runs. */

typedef tr_glare_accumulator accumulator;
typedef tr_glare_settings settings;

#if GPU_SHAPE

INLINE accumulator accumulator_start(void)
{
    const accumulator empty = {REAL_ZERO, REAL_ZERO, REAL_ZERO, REAL_ZERO, REAL_ZERO, REAL_ZERO,
                               0,         0,         0,         UINT_MAX,  0};
    return empty;
}

INLINE void accumulator_merge(accumulator *mine, accumulator other)
{
    tr_glare_accumulator_merge(mine, &other);
}

/* Takes one pixel. It leaves the rows of the excess to the caller. */
INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *lens,
                            uint x, uint y)
{
    const real number = value_to_real(value_at(image, x, y)), column = real_from_long((int)x);
    const bool counts = is_held(image, x, y) & real_is_finite(number);
    const bool taken = counts & real_less(number, lens->beyond);
    const tr_pixel_weight weight = tr_glare_weigh(lens, PROJECTION, column, real_from_long((int)y));
    const real solid_angle = taken ? weight.solid_angle : REAL_ZERO;
    const real luminance = real_add_product(lens->offset, lens->gain, taken ? number : REAL_ZERO);
    const real flux = real_mul(luminance, solid_angle);
    mine->solid_angle = real_add(mine->solid_angle, solid_angle);
    mine->projected = real_add_product(mine->projected, solid_angle, weight.cosine);
    mine->flux = real_add(mine->flux, flux);
    mine->illuminance = real_add_product(mine->illuminance, flux, weight.cosine);
    mine->sum_x = real_add_product(mine->sum_x, flux, column);
    mine->sum_y = real_add_product(mine->sum_y, flux, real_from_long((int)y));
    mine->count += taken;
    mine->excess += counts & !taken;
    mine->visited++;
}

#endif

KERNEL void weigh_slices(READER_PARAMETERS, const settings options,
                         global const uint *restrict list,
                         global accumulator *restrict accumulators)
{
    OPEN_READER;
    const settings lens = options;
    const tr_slice slice = ((global const tr_slice *)list)[get_group_id(0)];
#if !GPU_SHAPE
    accumulators[get_group_id(0)] =
        weigh_slice(image, &lens, &slice, (global const tr_slice_run *)(list + slice.runs_at));
#else
    /* A power of two that leaves each member a few pixels of an average run. */
    const uint usual = slice.pixels / max(slice.run_count, 1U);
    const uint team = min(1U << (31 - clz(max(usual / 2, 1U))), (uint)GROUP);
    accumulator mine = accumulator_start();
    for (uint index = get_local_id(0) / team; index < slice.run_count; index += GROUP / team) {
        const uint3 run =
            slice.width > 0 ? (uint3)(slice.left, slice.top + slice.first_run + index, slice.width)
                            : vload3(index, list + slice.runs_at);
        const uint left = run.s0, y = run.s1, right = left + run.s2;
        if (y - strip.y >= strip.height)
            continue;
        const ulong excess = mine.excess;
#pragma unroll 4
        for (uint x = left + get_local_id(0) % team; x < right; x += team)
            accumulator_add(&mine, image, &lens, x, y);
        if (mine.excess > excess) {
            mine.top = min(mine.top, y);
            mine.bottom = y;
        }
    }
    MERGE_GROUP(accumulator, mine, accumulator_merge)
    if (get_local_id(0) == 0)
        accumulators[get_group_id(0)] = mine;
#endif
}
