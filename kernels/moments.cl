/* Weighted moments within a turned rectangle and a range of values, as an accumulator for fold.cl.
 * A step takes one pixel; a CPU takes whole rows, through cpu/weights.h, and a GPU chunks.
 * Unless it is built with LIMITED, a GPU takes the range to hold every value. */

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
    const real number = real_at(image, x, y);
    mine->visited++;
    if (!tr_moments_inside(area, dx, dy))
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

#if !GPU_SHAPE

#define BY_ROWS
#define accumulator_add_row moments_add_row

#elif HAS_FP64

#define BY_CHUNKS

typedef accumulator runner;
#define runner_start accumulator_start
#define runner_finish(mine, image) (*(mine))

/* A value, or for a pixel without one, something below every value. */
#if EXACT
typedef int ranked;
#define UNRANKED (-1)
#define lesser min
#define greater max
#else
typedef double ranked;
#define UNRANKED (-(double)INFINITY)

/* Not fmin() and fmax(), whose care for NaN triples their cost. */
INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

INLINE double greater(double a, double b)
{
    return a < b ? b : a;
}
#endif

INLINE ranked neighbour_at(const pixel_reader *image, const settings *area, uint x, uint y)
{
    if (x < area->first_x || x >= area->end_x || !is_held(image, x, y))
        return UNRANKED;
    const value pixel = value_at(image, x, y);
    return value_is_finite(pixel) ? (ranked)pixel : UNRANKED;
}

/* The second highest of the two values on each side of `middle`. */
INLINE ranked second_beside(const ranked *middle)
{
    return greater(lesser(greater(middle[-2], middle[-1]), greater(middle[1], middle[2])),
                   greater(lesser(middle[-2], middle[-1]), lesser(middle[1], middle[2])));
}

/* The pixels of a chunk, on their way to the sums. */
typedef struct {
    ranked values[CHUNK];
    double backgrounds[CHUNK], weights[CHUNK];
} weighing;

/* Gives each hot pixel the value of its second brightest neighbour. */
INLINE void cool(weighing *pixels, const pixel_reader *image, const settings *area, uint left,
                 uint y)
{
    ranked row[CHUNK + TR_NEIGHBOURS];
#pragma unroll
    for (uint i = 0; i < CHUNK + TR_NEIGHBOURS; i++)
        row[i] = i < 2 || i >= CHUNK + 2 ? neighbour_at(image, area, left + i - 2, y)
                                         : pixels->values[i - 2];
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const ranked second = second_beside(row + lane + 2);
        const double own = pixels->weights[lane], other = second - pixels->backgrounds[lane];
        const bool hot = (second != UNRANKED) & (own > area->hot_least) &
                         ((other < area->lit) | (other < area->hot_share * own));
        pixels->values[lane] = hot ? second : pixels->values[lane];
        pixels->weights[lane] = hot ? other : own;
    }
}

/* A bit for each pixel of a chunk that is in the rectangle. */
INLINE uint lanes_inside(const settings *area, uint left, double dy)
{
    uint inside = 0;
#pragma unroll 1
    for (uint lane = 0; lane < CHUNK; lane++)
        inside |= (uint)tr_moments_inside(area, (int)(left + lane) - area->x, dy) << lane;
    return inside;
}

/* A chunk lies in one row, so only the sums over x are taken pixel by pixel. Each step that most
 * chunks can do without is behind a test. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *area,
                       const chunk *loaded, uint left, uint y, const double *dx, bool all_inside)
{
    const double dy = (int)y - area->y, slope = fma(area->bend_xy, dy, area->slope_x);
    const double base = fma(fma(area->bend_yy, dy, area->slope_y), dy, area->offset);
    weighing pixels;
    uint valid = 0;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const value pixel = chunk_value(image, loaded, lane);
        const bool has_value = chunk_holds(loaded, lane) & value_is_finite(pixel);
        valid |= (uint)has_value << lane;
        pixels.values[lane] = has_value ? (ranked)pixel : UNRANKED;
        pixels.backgrounds[lane] = fma(fma(area->bend_xx, dx[lane], slope), dx[lane], base);
        pixels.weights[lane] = pixels.values[lane] - pixels.backgrounds[lane];
    }
    if (area->hot_share > 0)
        cool(&pixels, image, area, left, y);
    const uint inside = all_inside ? WHOLE_CHUNK : lanes_inside(area, left, dy);
    uint taken = inside & valid;
    if (LIMITED) {
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++) {
            const double level = pixels.values[lane] - tr_moments_shading(area, dx[lane], dy);
            taken &= ~((uint)((level < area->low) | (level > area->high)) << lane);
        }
    }
    if (taken != WHOLE_CHUNK) {
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++)
            pixels.weights[lane] = taken >> lane & 1 ? pixels.weights[lane] : 0;
    }
    double sum, by_x;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const double weight = pixels.weights[lane], moment = weight * dx[lane];
        sum = lane > 0 ? sum + weight : weight;
        by_x = lane > 0 ? by_x + moment : moment;
        mine->squares = fma(weight, weight, mine->squares);
        mine->xx = fma(moment, dx[lane], mine->xx);
    }
    mine->sum += sum;
    mine->x += by_x;
    mine->y = fma(sum, dy, mine->y);
    mine->yy = fma(sum * dy, dy, mine->yy);
    mine->xy = fma(by_x, dy, mine->xy);
    mine->count += popcount(taken);
    mine->holes += popcount(inside & ~valid);
    mine->visited += CHUNK;
}

/* Rounding never reverses an order, so a pile's corners bound the places that all its pixels are
 * found to have, along the rectangle and across it. */
INLINE void runner_add_pile(runner *mine, const pixel_reader *image, const settings *area,
                            pile next)
{
    const uint left = next.index * CHUNK;
    double dx[CHUNK];
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++)
        dx[lane] = (int)(left + lane) - area->x;
    bool all_inside = true;
    uint beyond = 15; /* a bit for each side of the rectangle */
#pragma unroll
    for (uint corner = 0; corner < 4; corner++) {
        const double x = dx[corner % 2 * (CHUNK - 1)];
        const double y = (int)(corner < 2 ? next.top : next.bottom - 1) - area->y;
        const double along = x * area->cosine + y * area->sine;
        const double across = y * area->cosine - x * area->sine;
        const uint sides = (along < -area->half_length) | (along > area->half_length) << 1 |
                           (across < -area->half_width) << 2 | (across > area->half_width) << 3;
        all_inside &= sides == 0;
        beyond &= sides;
    }
    if (beyond) {
        mine->visited += CHUNK * (next.bottom - next.top);
        return;
    }
    FOR_CHUNKS_OF(next, 1, true, runner_add(mine, image, area, loaded, left, y, dx, all_inside))
}

#endif
