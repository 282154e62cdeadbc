/* Weighted moments on a CPU, after hot_pixels.h. A run lies in one row, so only the sums over x are
 * taken pixel by pixel. */

/* Puts NaN in place of the values outside the rectangle, and returns how many those are. */
OUTLINE uint32_t drop_outside(const tr_moments_settings *settings, int32_t x, double dy,
                              int32_t count, double *values)
{
    const tr_moments_settings area = *settings;
    int64_t outside = 0;
    VECTORISE(reduction(+ : outside))
    for (int32_t i = 0; i < count; i++) {
        const bool inside = tr_moments_inside(&area, (x + i) - area.x, dy);
        values[i] = inside ? values[i] : NO_VALUE;
        outside += !inside;
    }
    return (uint32_t)outside;
}

OUTLINE uint32_t count_not_finite(const double *values, size_t count)
{
    int64_t found = 0;
    VECTORISE(reduction(+ : found))
    for (size_t i = 0; i < count; i++)
        found += !real_is_finite(values[i]);
    return (uint32_t)found;
}

/* `values` has room to be filled up to a whole vector. */
INLINE tr_moments_accumulator weigh(const tr_moments_settings *area, uint32_t x, double dy,
                                    double *values, size_t count)
{
    KEPT(vec_f64, values + count) = EVERY_LANE(vec_f64, NO_VALUE);
    const vec_f64 bend = EVERY_LANE(vec_f64, -area->bend_xx);
    const vec_f64 slope = EVERY_LANE(vec_f64, -(area->slope_x + area->bend_xy * dy));
    const double of_row = tr_moments_shading(area, 0, dy), centre = area->x;
    const double low = area->low, high = area->high, offset = area->offset;
    vec_f64 columns = lane_numbers() + (double)x, sum = {}, squares = {}, by_x = {}, by_xx = {};
    vec_u64 taken = {};
    for (size_t i = 0; i < count; i += LANES_64, columns += (double)LANES_64) {
        const vec_f64 dx = columns - centre;
        const vec_f64 level = fused(fused(bend, dx, slope), dx, KEPT(vec_f64, values + i) - of_row);
        const vec_u64 take = (vec_u64)(level >= low) & (vec_u64)(level <= high);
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
                                         .count = sum_of_words((vec_u32)taken),
                                         .visited = count};
    return sums;
}

/* Adds the pixels of a row from x up to `right`. */
INLINE void moments_add_row(tr_moments_accumulator *mine, const pixel_reader *image,
                            const tr_moments_settings *area, uint32_t x, uint32_t right, uint32_t y)
{
    double values[TR_RUN + LANES_64];
    const double dy = y - area->y;
    for (uint32_t count; x < right; x += count) {
        count = LESSER(right - x, TR_RUN);
        read_values(image, x, y, count, values);
        if (area->hot_share > 0)
            cool_run(image, area, x, y, count, values);
        /* The rectangle is convex, so it holds the whole run if it holds both ends. */
        const bool inside = tr_moments_inside(area, x - area->x, dy) &&
                            tr_moments_inside(area, (x + count - 1) - area->x, dy);
        const uint32_t outside =
            inside ? 0 : drop_outside(area, (int32_t)x, dy, (int32_t)count, values);
        tr_moments_accumulator more = weigh(area, x, dy, values, count);
        if ((!EXACT || MASKED) && more.count + outside < count)
            more.holes = count_not_finite(values, count) - outside;
        tr_moments_accumulator_merge(mine, &more);
    }
}
