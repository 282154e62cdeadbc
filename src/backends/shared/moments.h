/* Weighted moments. A part of ../shared.h. */

/* The pixels of a turned rectangle whose values are from `low` to `high`, which are finite. Each
 * weighs its value less `offset`. */
typedef struct {
    real x, y; /* the rectangle's centre, from which coordinates are taken */
    real cosine, sine;
    real half_length, half_width;
    real low, high, offset;
    /* A shaded background, which is taken from each value before all else. */
    real slope_x, slope_y, bend_xx, bend_xy, bend_yy;
    /* If `hot_share` is above 0, a pixel that weighs more than `hot_least` is hot unless two of its
     * neighbours weigh at least that share of it, and at least `lit`. */
    real hot_least, hot_share, lit;
    uint32_t first_x, end_x; /* the columns in which neighbours are read */
} tr_moments_settings;

/* Neighbours lie in the pixel's own row, which every device has at hand. The outer two have its
 * colour in a mosaic. */
#define TR_NEIGHBOURS 4
#define TR_NEIGHBOUR_OFFSET(i) ((i) < 2 ? (i)-2 : (i)-1)

INLINE real tr_moments_shading(const tr_moments_settings *area, real dx, real dy)
{
    const real along_x =
        real_add_product(real_add_product(area->slope_x, area->bend_xy, dy), area->bend_xx, dx);
    return real_add_product(real_mul(real_add_product(area->slope_y, area->bend_yy, dy), dy),
                            along_x, dx);
}

INLINE bool tr_moments_inside(const tr_moments_settings *area, real dx, real dy)
{
    const real along = real_add(real_mul(dx, area->cosine), real_mul(dy, area->sine));
    const real across = real_sub(real_mul(dy, area->cosine), real_mul(dx, area->sine));
    return !real_less(area->half_length, real_size(along)) &
           !real_less(area->half_width, real_size(across));
}

/* A `level` is a value less its shading. */
INLINE bool tr_moments_may_be_hot(const tr_moments_settings *area, real level)
{
    return real_less(real_from_long(0), area->hot_share) &&
           real_less(area->hot_least, real_sub(level, area->offset));
}

/* If `hot_share` is above 0: whether a pixel is hot, given the level that its second brightest
 * neighbour would have in its place. */
INLINE bool tr_moments_is_hot(const tr_moments_settings *area, real level, real second)
{
    const real weight = real_sub(level, area->offset), other = real_sub(second, area->offset);
    return real_less(area->hot_least, weight) &
           (real_less(other, area->lit) | real_less(other, real_mul(area->hot_share, weight)));
}

/* The level itself or, for a hot pixel, that of its second brightest neighbour, so that two hot
 * pixels side by side are cooled too. Neighbours that are not finite are left out. */
INLINE real tr_moments_cooled(const tr_moments_settings *area, real level, real shading,
                              const real *neighbours)
{
    real first = level, second = level;
    int count = 0;
    for (int i = 0; i < TR_NEIGHBOURS; i++) {
        const real next = neighbours[i];
        if (!real_is_finite(next))
            continue;
        if (count == 0 || real_less(first, next)) {
            second = first;
            first = next;
        } else if (count == 1 || real_less(second, next)) {
            second = next;
        }
        count++;
    }
    const real cooled = real_sub(second, shading), weight = real_sub(cooled, area->offset);
    const bool dim = real_less(weight, area->lit) ||
                     real_less(weight, real_mul(area->hot_share, real_sub(level, area->offset)));
    if (count > 1 && dim)
        return cooled;
    return level;
}

typedef struct {
    real sum, squares; /* of the weights */
    real x, y, xx, yy, xy;
    uint64_t count;
    uint64_t holes; /* in the rectangle, but not finite */
    uint64_t visited;
} tr_moments_accumulator;

INLINE void tr_moments_accumulator_merge(tr_moments_accumulator *mine,
                                         const tr_moments_accumulator *other)
{
    mine->sum = real_add(mine->sum, other->sum);
    mine->squares = real_add(mine->squares, other->squares);
    mine->x = real_add(mine->x, other->x);
    mine->y = real_add(mine->y, other->y);
    mine->xx = real_add(mine->xx, other->xx);
    mine->yy = real_add(mine->yy, other->yy);
    mine->xy = real_add(mine->xy, other->xy);
    mine->count += other->count;
    mine->holes += other->holes;
    mine->visited += other->visited;
}
