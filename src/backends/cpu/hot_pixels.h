/* Hot pixels on a CPU: each gives way to its second highest neighbour, as in tr_moments_cooled().
 */

/* A level is at most this far from its value, in a run of pixels from `dx`. */
INLINE double most_shading(const tr_moments_settings *area, double dx, double dy, uint32_t count)
{
    const double reach = GREATER(real_size(dx), real_size(dx + count));
    const double shading =
        (real_size(area->slope_y) + real_size(area->bend_yy * dy)) * real_size(dy) +
        (real_size(area->slope_x) + real_size(area->bend_xy * dy) +
         real_size(area->bend_xx) * reach) *
            reach;
    return shading + 1e-9 * (real_size(area->offset) + real_size(area->hot_least) + shading);
}

#define SECOND_OF(lesser, greater, a, b, c, d)                                                     \
    greater(lesser(greater(a, b), greater(c, d)), greater(lesser(b, a), lesser(d, c)))

INLINE double cooled(const tr_moments_settings *area, double dx, double dy, double number,
                     double second)
{
    const double shading = tr_moments_shading(area, dx, dy);
    const bool hot = (number <= DBL_MAX) & (second >= -DBL_MAX) &
                     tr_moments_is_hot(area, number - shading, second - shading);
    return hot ? second : number;
}

/* Cools a run of any kind of value. A neighbour that is not finite, or not to be read, is −∞. */
OUTLINE void cool_values(const pixel_reader *image, const tr_moments_settings *settings, uint32_t x,
                         uint32_t y, uint32_t count, double *values)
{
    const tr_moments_settings area = *settings;
    const double dy = y - area.y;
    const double least = area.offset + area.hot_least - most_shading(&area, x - area.x, dy, count);
    int64_t bright = 0;
    VECTORISE(reduction(+ : bright))
    for (size_t i = 0; i < count; i++)
        bright += values[i] >= least;
    if (bright == 0)
        return;
    double padded[TR_RUN + 16], *row = padded + 8;
    for (int32_t i = 0; i < TR_NEIGHBOURS; i++) {
        const int32_t at = TR_NEIGHBOUR_OFFSET(i) + (i < 2 ? 0 : (int32_t)count - 1);
        row[at] = NO_VALUE;
        if (x + at >= area.first_x && x + at < area.end_x)
            read_values(image, x + at, y, 1, row + at);
        row[at] = real_is_finite(row[at]) ? row[at] : -(double)INFINITY;
    }
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        row[i] = real_is_finite(values[i]) ? values[i] : -(double)INFINITY;
    VECTORISE()
    for (int32_t i = 0; i < (int32_t)count; i++)
        values[i] =
            cooled(&area, ((int32_t)x + i) - area.x, dy, values[i],
                   SECOND_OF(LESSER, GREATER, row[i - 2], row[i - 1], row[i + 1], row[i + 2]));
}

INLINE vec_u16 as_shorts(double number)
{
    const double above_zero = GREATER(number, 0);
    return EVERY_LANE(vec_u16, (uint16_t)LESSER(above_zero, 0xFFFF));
}

/* Cools a vector or more of grey integers whose neighbours may all be read. Hot pixels are rare, so
 * a test in 16 bits first clears nearly all the others. It takes the shading at its worst, and
 * rounds towards suspicion. */
INLINE void cool_grey(const pixel_reader *image, const tr_moments_settings *area, uint32_t bytes,
                      uint32_t x, uint32_t y, size_t count, double *values)
{
    const double dy = y - area->y, shading = most_shading(area, x - area->x, dy, (uint32_t)count);
    const vec_u16 least = as_shorts(area->offset + area->hot_least - shading);
    const vec_u16 lit = as_shorts(area->offset + shading + area->lit + 1);
    const vec_u16 share = as_shorts(area->hot_share * 0x10000 + 1);
    const vec_u16 base = as_shorts((1 - area->hot_share) * (area->offset + shading) + 2);
    global const uint8_t *stored = pixel_at(image, x - 2, y);
    for (size_t done = 0; done < count; done += LANES_16) {
        const size_t first = LESSER(done, count - LANES_16);
        READ_AHEAD(stored + first * bytes, 4 * AHEAD);
        const vec_u16 own = whole_samples(stored, bytes, first + 2);
#define NEAR(at) whole_samples(stored, bytes, first + (at))
        const vec_u16 second =
            SECOND_OF(lesser_shorts, greater_shorts, NEAR(0), NEAR(1), NEAR(3), NEAR(4));
#undef NEAR
        const vec_u16 dim = lesser_shorts(upper_products(own, share), ~base) + base;
        const vec_u8 suspects = (vec_u8)((own >= least) & (second <= greater_shorts(dim, lit)));
        for (uint64_t bits = bits_of_flags(suspects) & 0x5555555555555555; bits; bits &= bits - 1) {
            const size_t lane = first_bit(bits) / 2, i = first + lane;
            values[i] = cooled(area, (double)(x + i) - area->x, dy, own[lane], second[lane]);
        }
    }
}

/* `values` are those of the run, as they were read. */
INLINE void cool_run(const pixel_reader *image, const tr_moments_settings *area, uint32_t x,
                     uint32_t y, uint32_t count, double *values)
{
    const uint32_t left = GREATER(x, area->first_x + 2);
    const uint32_t right = LESSER(x + count, GREATER(area->end_x, 2) - 2);
    if (EXACT && CHANNELS == 1 && !MASKED && left + LANES_16 <= right && area->hot_share < 1) {
        FOR_INTEGER_TYPE(cool_grey(image, area, bytes, left, y, right - left, values + (left - x)))
        cool_values(image, area, x, y, left - x, values);
        cool_values(image, area, right, y, x + count - right, values + (right - x));
    } else {
        cool_values(image, area, x, y, count, values);
    }
}
