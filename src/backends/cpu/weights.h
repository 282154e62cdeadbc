/* Weighted moments on a CPU. A run lies in one row, so only the sums over x are taken pixel by
 * pixel. */

/* Finds the second highest of each value's finite neighbours, or −∞. `values` has room for
 * two more at each end. */
INLINE void find_seconds(const pixel_reader *image, const tr_moments_settings *area, uint32_t x,
                         uint32_t y, int32_t count, double *values, double *seconds)
{
    for (int32_t i = 0; i < TR_NEIGHBOURS; i++) {
        const int32_t at = TR_NEIGHBOUR_OFFSET(i) + (i < 2 ? 0 : count - 1);
        values[at] = NO_VALUE;
        if (x + at >= area->first_x && x + at < area->end_x)
            read_values(image, x + at, y, 1, values + at);
        values[at] = real_is_finite(values[at]) ? values[at] : -(double)INFINITY;
    }
    if (!EXACT || MASKED) {
        VECTORISE()
        for (int32_t i = 0; i < count; i++)
            values[i] = real_is_finite(values[i]) ? values[i] : -(double)INFINITY;
    }
    VECTORISE()
    for (int32_t i = 0; i < count; i++) {
        const double a = values[i - 2], b = values[i - 1], c = values[i + 1], d = values[i + 2];
        const double left_high = GREATER(a, b), left_low = LESSER(b, a);
        const double right_high = GREATER(c, d), right_low = LESSER(d, c);
        const double high = LESSER(left_high, right_high), low = GREATER(left_low, right_low);
        seconds[i] = GREATER(high, low);
    }
}

/* Whether any of a run's pixels may be hot, judged by a bound on the shading. */
INLINE bool may_be_hot(const tr_moments_settings *area, double dx, double dy, const double *values,
                       int32_t count)
{
    const double reach = GREATER(real_size(dx), real_size(dx + count));
    const double shading =
        (real_size(area->slope_y) + real_size(area->bend_yy * dy)) * real_size(dy) +
        (real_size(area->slope_x) + real_size(area->bend_xy * dy) +
         real_size(area->bend_xx) * reach) *
            reach;
    const double least = area->offset + area->hot_least - shading -
                         1e-9 * (real_size(area->offset) + real_size(area->hot_least) + shading);
    int64_t bright = 0;
    VECTORISE(reduction(+ : bright))
    for (int32_t i = 0; i < count; i++)
        bright += values[i] >= least;
    return area->hot_share > 0 && bright > 0;
}

/* `seconds` is read only when `cooling`. */
INLINE tr_moments_accumulator weigh(const tr_moments_settings *settings, int32_t x, double dy,
                                    const double *values, const double *seconds, bool cooling,
                                    int32_t count)
{
    const tr_moments_settings area = *settings;
    double sum = 0, squares = 0, by_x = 0, by_xx = 0;
    int64_t taken = 0, holes = 0;
    VECTORISE(reduction(+ : sum, squares, by_x, by_xx, taken, holes))
    for (int32_t i = 0; i < count; i++) {
        const double dx = (x + i) - area.x, shading = tr_moments_shading(&area, dx, dy);
        const double own = values[i] - shading, second = cooling ? seconds[i] - shading : 0;
        const bool hot = cooling & (second >= -DBL_MAX) & tr_moments_is_hot(&area, own, second);
        const double level = hot ? second : own;
        const bool inside = tr_moments_inside(&area, dx, dy);
        const bool take = inside & (level >= area.low) & (level <= area.high);
        const double weight = take ? level - area.offset : 0, moment = weight * dx;
        taken += take;
        holes += inside & !real_is_finite(own);
        sum += weight;
        squares += weight * weight;
        by_x += moment;
        by_xx += moment * dx;
    }
    const tr_moments_accumulator sums = {.sum = sum,
                                         .squares = squares,
                                         .x = by_x,
                                         .y = sum * dy,
                                         .xx = by_xx,
                                         .yy = sum * dy * dy,
                                         .xy = by_x * dy,
                                         .count = (uint64_t)taken,
                                         .holes = (uint64_t)holes,
                                         .visited = (uint64_t)count};
    return sums;
}

/* Adds the pixels of a row from x up to `right`. */
INLINE void moments_add_row(tr_moments_accumulator *mine, const pixel_reader *image,
                            const tr_moments_settings *area, uint32_t x, uint32_t right, uint32_t y)
{
    double padded[TR_RUN + 16], *values = padded + 8, seconds[TR_RUN];
    const double dy = y - area->y;
    for (; x < right; x += TR_RUN) {
        const int32_t count = (int32_t)LESSER(right - x, TR_RUN);
        tr_moments_accumulator more;
        read_values(image, x, y, (uint32_t)count, values);
        if (may_be_hot(area, x - area->x, dy, values, count)) {
            find_seconds(image, area, x, y, count, values, seconds);
            more = weigh(area, (int32_t)x, dy, values, seconds, true, count);
        } else {
            more = weigh(area, (int32_t)x, dy, values, values, false, count);
        }
        tr_moments_accumulator_merge(mine, &more);
    }
}
