/* Light weighed by solid angle, over slices of regions as in regions.cl: a work-group takes one
 * slice, as far as it is in the strip. A GPU goes as in slices.cl. On a CPU one work-item goes
 * along the runs, through cpu/light.h.
 *
 * Built with PROJECTION. `list` holds a tr_slice for each work-group, and then their runs. */

typedef tr_glare_accumulator accumulator;
typedef tr_glare_settings settings;

#if GPU_SHAPE

INLINE void accumulator_merge(accumulator *mine, accumulator other)
{
    tr_glare_accumulator_merge(mine, &other);
}

/* Doubles that are made of integers are too slow to unroll, or to spend on pixels that are left
 * out. */
#if HAS_FP64
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("unroll 1")
#endif

/* Weighs the pixels of a chunk that are `taken`. */
INLINE void weigh_chunk(accumulator *mine, const pixel_reader *image, const settings *lens,
                        const chunk *loaded, real left, real row, uint taken)
{
    const real first_x = real_mul(real_sub(left, lens->x), lens->step_x);
    const real y = real_mul(real_sub(row, lens->y), lens->step_y), rise = real_mul(y, y);
    real sum = REAL_ZERO, by_lane = REAL_ZERO;
    UNROLLED
    for (uint lane = 0; lane < CHUNK; lane++) {
        const bool counts = taken >> lane & 1;
        if (!HAS_FP64 && !counts)
            continue;
        const real steps = real_from_long((int)lane), x = real_fused(steps, lens->step_x, first_x);
        const tr_pixel_weight weight =
            tr_glare_weigh(lens, PROJECTION, x, y, real_fused(x, x, rise));
        const real solid_angle = counts ? weight.solid_angle : REAL_ZERO;
        const real number =
            EXACT || counts ? value_to_real(chunk_value(image, loaded, lane)) : REAL_ZERO;
        const real flux = real_mul(real_fused(lens->gain, number, lens->offset), solid_angle);
        mine->solid_angle = real_add(mine->solid_angle, solid_angle);
        mine->projected = real_fused(solid_angle, weight.cosine, mine->projected);
        mine->illuminance = real_fused(flux, weight.cosine, mine->illuminance);
        sum = real_add(sum, flux);
        by_lane = real_fused(flux, steps, by_lane);
    }
    mine->flux = real_add(mine->flux, sum);
    mine->sum_x = real_add(mine->sum_x, real_fused(sum, left, by_lane));
    mine->sum_y = real_fused(sum, row, mine->sum_y);
}

/* Takes the pixels of a chunk that are `wanted`. */
INLINE void add_chunk(accumulator *mine, const pixel_reader *image, const settings *lens,
                      uint beyond_whole, uint index, uint y, uint wanted)
{
    const chunk loaded = load_chunk(image, index, y);
    uint finite = 0, below = 0;
    UNROLLED
    for (uint lane = 0; lane < CHUNK; lane++) {
        const value pixel = chunk_value(image, &loaded, lane);
        finite |= (uint)value_is_finite(pixel) << lane;
#if EXACT
        below |= (uint)(pixel < beyond_whole) << lane;
#else
        below |= (uint)real_less(pixel, lens->beyond) << lane;
#endif
    }
    const uint counted = wanted & loaded.held & finite, excess = counted & ~below;
    weigh_chunk(mine, image, lens, &loaded, real_from_long((int)(index * CHUNK)),
                real_from_long((int)y), counted & below);
    mine->count += popcount(counted & below);
    mine->visited += popcount(wanted);
    if (excess != 0) {
        mine->excess += popcount(excess);
        mine->top = min(mine->top, y);
        mine->bottom = y;
    }
}

#endif

KERNEL void weigh_slices(READER_PARAMETERS, const settings options, const uint beyond_whole,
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
    const uint team = team_for(&slice), member = get_local_id(0) % team;
    accumulator mine = {REAL_ZERO, .top = UINT_MAX};
    for (uint next = get_local_id(0) / team; next < slice.run_count; next += GROUP / team) {
        const tr_slice_run run = run_of(list, &slice, next);
        if (run.y - strip.y >= strip.height)
            continue;
        const uint right = run.x + run.length, last = (right - 1) / CHUNK;
        for (uint index = run.x / CHUNK + member; index <= last; index += team) {
            fetch_chunk(image, min(index + 2 * team, last), run.y);
            add_chunk(&mine, image, &lens, beyond_whole, index, run.y,
                      columns_between(index, run.x, right));
        }
    }
    MERGE_GROUP(accumulator, mine, accumulator_merge)
    if (get_local_id(0) == 0)
        accumulators[get_group_id(0)] = mine;
#endif
}
