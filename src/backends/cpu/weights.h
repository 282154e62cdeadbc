/* Weighted moments on a CPU, after hot_pixels.h. A run lies in one row, so only the sums over x are
 * taken pixel by pixel. */

typedef struct {
    uint32_t left, right;
} span;

/* Narrows the columns to those where |dx × slope + rest| ≤ limit. Rounding never makes that sum
 * turn back, so two searches give the very pixels that tr_moments_inside() does. */
INLINE span narrow_to(span columns, double centre, double slope, double rest, double limit)
{
    rest = slope < 0 ? -rest : rest;
    slope = real_size(slope);
    span inside = {columns.left, columns.left};
    for (uint32_t unknown = columns.right - columns.left, step; unknown > 0; unknown -= step) {
        step = (unknown + 1) / 2;
        inside.left += ((inside.left + step - 1) - centre) * slope + rest < -limit ? step : 0;
        inside.right += ((inside.right + step - 1) - centre) * slope + rest > limit ? 0 : step;
    }
    inside.right = GREATER(inside.left, inside.right);
    return inside;
}

INLINE span columns_inside(const tr_moments_settings *area, span columns, double dy)
{
    if (tr_moments_inside(area, columns.left - area->x, dy) &&
        tr_moments_inside(area, (columns.right - 1) - area->x, dy))
        return columns;
    columns = narrow_to(columns, area->x, area->cosine, dy * area->sine, area->half_length);
    return narrow_to(columns, area->x, -area->sine, dy * area->cosine, area->half_width);
}

OUTLINE uint32_t count_not_finite(const double *values, size_t count)
{
    int64_t found = 0;
    VECTORISE(reduction(+ : found))
    for (size_t i = 0; i < count; i++)
        found += !real_is_finite(values[i]);
    return (uint32_t)found;
}

/* `values` has room to be filled up to a whole vector. They are whole vectors that all count,
 * unless they are to be `checked`. */
INLINE tr_moments_accumulator weigh(const tr_moments_settings *area, uint32_t x, double dy,
                                    double *values, size_t count, bool checked)
{
    KEPT(vec_f64, values + count) = EVERY_LANE(vec_f64, NO_VALUE);
    const vec_f64 bend = EVERY_LANE(vec_f64, -area->bend_xx);
    const vec_f64 slope = EVERY_LANE(vec_f64, -(area->slope_x + area->bend_xy * dy));
    const double of_row = tr_moments_shading(area, 0, dy), centre = area->x;
    const double low = area->low, high = area->high, offset = area->offset;
    vec_f64 columns = lane_numbers() + (double)x, sum = {}, squares = {}, by_x = {}, by_xx = {};
    vec_u64 taken = {};
    /* NOLINTNEXTLINE(bugprone-integer-division): a vector holds a whole number of lanes */
    for (size_t i = 0; i < count; i += LANES_64, columns += (double)LANES_64) {
        const vec_f64 dx = columns - centre;
        const vec_f64 level = fused(fused(bend, dx, slope), dx, KEPT(vec_f64, values + i) - of_row);
        const vec_u64 take =
            checked ? (vec_u64)(level >= low) & (vec_u64)(level <= high) : ~EVERY_LANE(vec_u64, 0);
        const vec_f64 weight = (vec_f64)((vec_u64)(level - offset) & take), moment = weight * dx;
        taken -= take;
        sum += weight;
        squares = fused(weight, weight, squares);
        by_x += moment;
        by_xx = fused(moment, dx, by_xx);
    }
    const double total = sum_of_doubles(sum), along = sum_of_doubles(by_x);
    const tr_moments_accumulator sums = {.sum = total,
                                         .squares = sum_of_doubles(squares),
                                         .x = along,
                                         .y = total * dy,
                                         .xx = sum_of_doubles(by_xx),
                                         .yy = total * dy * dy,
                                         .xy = along * dy,
                                         .count = checked ? sum_of_words((vec_u32)taken) : count};
    return sums;
}

/* Adds the pixels of a row from x up to `right`. */
INLINE void moments_add_row(tr_moments_accumulator *mine, const pixel_reader *image,
                            const tr_moments_settings *area, uint32_t x, uint32_t right, uint32_t y)
{
    ALIGNED double values[TR_RUN + LANES_64];
    const double dy = y - area->y;
    const span row = {x, right}, inside = columns_inside(area, row, dy);
    const bool all_finite = EXACT && !MASKED;
    const bool all_count = all_finite && area->low <= -DBL_MAX && area->high >= DBL_MAX;
    mine->visited += right - x;
    x = inside.left;
    for (uint32_t count; x < inside.right; x += count) {
        count = LESSER(inside.right - x, TR_RUN);
        read_values(image, x, y, count, values);
        if (area->hot_share > 0)
            cool_run(image, area, x, y, count, values);
        tr_moments_accumulator more = all_count && count % LANES_64 == 0
                                          ? weigh(area, x, dy, values, count, false)
                                          : weigh(area, x, dy, values, count, true);
        if (!all_finite && more.count < count)
            more.holes = count_not_finite(values, count);
        tr_moments_accumulator_merge(mine, &more);
    }
}
