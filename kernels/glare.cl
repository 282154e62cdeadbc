/* Light weighed by solid angle, over many regions. The accumulator has the three functions that
 * fold.cl asks for, but is folded over slices of regions as in regions.cl: a work-group takes one
 * slice, as far as it is in the strip. On a GPU the group splits into teams, larger for longer
 * runs, whose members interleave across a run. On a CPU one work-item goes along the runs, eight
 * pixels at a step.
 *
 * Built with PROJECTION. `list` holds a tr_slice for each work-group, and then their runs. */

typedef tr_glare_accumulator accumulator;
typedef tr_glare_settings settings;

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

/* The real sums of an accumulator, for each pixel of a step. */
typedef struct {
    tr_reals solid_angle, projected, flux, illuminance, sum_x, sum_y;
} lane_sums;

#if GPU_SHAPE

#define STEP 1
#define LANE_TOTAL(lanes) (lanes)

/* Counts the pixel, and says whether it goes into the sums. */
INLINE bool take(accumulator *mine, const pixel_reader *image, real beyond, uint x, uint right,
                 uint y, real *number, real *column)
{
    *number = real_at(image, x, y);
    *column = real_from_long((int)x);
    const bool counts = real_is_finite(*number), taken = counts && real_less(*number, beyond);
    mine->count += taken;
    mine->excess += counts && !taken;
    mine->visited++;
    return taken;
}

typedef bool choice;

#else

#define STEP 8

INLINE double lane_total(double8 lanes)
{
    const double4 four = lanes.lo + lanes.hi;
    return (four.x + four.z) + (four.y + four.w);
}
#define LANE_TOTAL lane_total

INLINE uint count_set(long8 lanes)
{
    return popcount(as_ulong(convert_char8(lanes))) / 8;
}

/* The same for the eight pixels from x. Beyond the run's end, its last pixel is read again. */
INLINE long8 take(accumulator *mine, const pixel_reader *image, real beyond, uint x, uint right,
                  uint y, double8 *number, double8 *column)
{
    /* Oclgrind gets the minimum of a vector and a scalar wrong. */
    const uint8 wanted = x + LANES.lo, at = min(wanted, (uint8)(right - 1));
#define READ(lane) real_at(image, at.s##lane, y)
    *number = (double8)(READ(0), READ(1), READ(2), READ(3), READ(4), READ(5), READ(6), READ(7));
    *column = convert_double8(as_int8(at));
    const long8 counts = real_is_finite(*number) & convert_long8(wanted == at);
    const long8 taken = counts & (*number < beyond);
    mine->count += count_set(taken);
    mine->excess += count_set(counts ^ taken);
    mine->visited += min(right - x, 8U);
    return taken;
}

typedef long8 choice;

#endif

/* Takes one step along a run that ends at `right`. The counts go straight to the accumulator. */
INLINE void accumulator_add(accumulator *mine, lane_sums *sums, const pixel_reader *image,
                            const settings *lens, uint x, uint right, uint y)
{
    tr_reals number, column;
    const choice taken = take(mine, image, lens->beyond, x, right, y, &number, &column);
    const tr_reals row = real_from_long((int)y), zero = REAL_ZERO;
    const tr_pixel_weight weight = tr_glare_weigh(lens, PROJECTION, column, row);
    const tr_reals solid_angle = taken ? weight.solid_angle : zero;
    const tr_reals luminance = real_add_product(lens->offset, lens->gain, taken ? number : zero);
    const tr_reals flux = real_mul(luminance, solid_angle);
    sums->solid_angle = real_add(sums->solid_angle, solid_angle);
    sums->projected = real_add_product(sums->projected, solid_angle, weight.cosine);
    sums->flux = real_add(sums->flux, flux);
    sums->illuminance = real_add_product(sums->illuminance, flux, weight.cosine);
    sums->sum_x = real_add_product(sums->sum_x, flux, column);
    sums->sum_y = real_add_product(sums->sum_y, flux, row);
}

KERNEL void weigh_slices(READER_PARAMETERS, const settings options,
                         global const uint *restrict list,
                         global accumulator *restrict accumulators)
{
    OPEN_READER;
    const settings lens = options;
    const tr_slice slice = ((global const tr_slice *)list)[get_group_id(0)];
    /* A power of two that leaves each member a few pixels of an average run. */
    const uint usual = slice.pixels / max(slice.run_count, 1U);
    const uint team = GROUP > 1 ? min(1U << (31 - clz(max(usual / 2, 1U))), (uint)GROUP) : 1;
    accumulator mine = accumulator_start();
    const tr_reals zero = REAL_ZERO;
    lane_sums sums = {zero, zero, zero, zero, zero, zero};
    for (uint index = get_local_id(0) / team; index < slice.run_count; index += GROUP / team) {
        const uint3 run =
            slice.width > 0 ? (uint3)(slice.left, slice.top + slice.first_run + index, slice.width)
                            : vload3(index, list + slice.runs_at);
        const uint left = run.s0, y = run.s1, right = left + run.s2;
        if (y - strip.y >= strip.height)
            continue;
        const ulong excess = mine.excess;
#if GPU_SHAPE
#pragma unroll 4
#endif
        for (uint x = left + get_local_id(0) % team; x < right; x += team * STEP)
            accumulator_add(&mine, &sums, image, &lens, x, right, y);
        if (mine.excess > excess) {
            mine.top = min(mine.top, y);
            mine.bottom = y;
        }
    }
    mine.solid_angle = LANE_TOTAL(sums.solid_angle);
    mine.projected = LANE_TOTAL(sums.projected);
    mine.flux = LANE_TOTAL(sums.flux);
    mine.illuminance = LANE_TOTAL(sums.illuminance);
    mine.sum_x = LANE_TOTAL(sums.sum_x);
    mine.sum_y = LANE_TOTAL(sums.sum_y);
    MERGE_GROUP(accumulator, mine, accumulator_merge)
    if (get_local_id(0) == 0)
        accumulators[get_group_id(0)] = mine;
}
