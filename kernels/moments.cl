/* Weighted moments within a turned rectangle and a range of values, as an accumulator for fold.cl.
 * A step takes one pixel. */

typedef tr_moments_accumulator accumulator;
typedef tr_moments_settings settings;

INLINE accumulator accumulator_start(void)
{
    const accumulator empty = {REAL_ZERO, REAL_ZERO, REAL_ZERO, REAL_ZERO, REAL_ZERO,
                               REAL_ZERO, REAL_ZERO, 0,         0,         0};
    return empty;
}

INLINE void accumulator_merge(accumulator *mine, accumulator other)
{
    tr_moments_accumulator_merge(mine, &other);
}

INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *area,
                            global const uint *extra, uint x, uint y)
{
    const real dx = real_sub(real_from_long((int)x), area->x);
    const real dy = real_sub(real_from_long((int)y), area->y);
    const real along = real_add_product(real_mul(dx, area->cosine), dy, area->sine);
    const real across = real_sub(real_mul(dy, area->cosine), real_mul(dx, area->sine));
    const real number = real_at(image, x, y);
    mine->visited++;
    if (real_less(area->half_length, real_size(along)) ||
        real_less(area->half_width, real_size(across)))
        return;
    if (!real_is_finite(number)) {
        mine->holes++;
        return;
    }
    const real shading = tr_moments_shading(area, dx, dy);
    real level = real_sub(number, shading);
    if (tr_moments_may_be_hot(area, level)) {
        real neighbours[TR_NEIGHBOURS];
        for (int i = 0; i < TR_NEIGHBOURS; i++) {
            const uint at = x + TR_NEIGHBOUR_OFFSET(i);
            neighbours[i] = real_from_bits(NAN_BITS);
            if (at >= area->first_x && at < area->end_x)
                neighbours[i] = real_at(image, at, y);
        }
        level = tr_moments_cooled(area, level, shading, neighbours);
    }
    if (real_less(level, area->low) || real_less(area->high, level))
        return;
    const real weight = real_sub(level, area->offset);
    const real by_x = real_mul(weight, dx), by_y = real_mul(weight, dy);
    mine->sum = real_add(mine->sum, weight);
    mine->squares = real_add_product(mine->squares, weight, weight);
    mine->x = real_add(mine->x, by_x);
    mine->y = real_add(mine->y, by_y);
    mine->xx = real_add_product(mine->xx, by_x, dx);
    mine->yy = real_add_product(mine->yy, by_y, dy);
    mine->xy = real_add_product(mine->xy, by_x, dy);
    mine->count++;
}
