/* Weighted moments within a turned rectangle and a range of values, as an accumulator for fold.cl.
 * A step takes one pixel; a CPU takes whole rows, through cpu/weights.h, and a GPU chunks. */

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
#define IN_FLIGHT 1

typedef accumulator runner;
#define runner_start accumulator_start
#define runner_finish(mine, image) (*(mine))

/* A value, or for a pixel without one, something below every value. */
#if EXACT
typedef int ranked;
#define UNRANKED (-1)
#define rank_to_real(rank) offset_by(rank, 0)
#else
typedef double ranked;
#define UNRANKED (-(double)INFINITY)
#define rank_to_real(rank) (rank)
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))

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
    return GREATER(LESSER(GREATER(middle[-2], middle[-1]), GREATER(middle[1], middle[2])),
                   GREATER(LESSER(middle[-2], middle[-1]), LESSER(middle[1], middle[2])));
}

/* A chunk lies in one row, so only the sums over x are taken pixel by pixel. */
INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *area,
                       const chunk *loaded, uint index, uint y)
{
    const uint left = index * CHUNK;
    const bool cooling = area->hot_share > 0;
    ranked row[CHUNK + TR_NEIGHBOURS];
#pragma unroll
    for (uint i = 0; i < CHUNK + TR_NEIGHBOURS; i++) {
        if (i < 2 || i >= CHUNK + 2) {
            row[i] = cooling ? neighbour_at(image, area, left + i - 2, y) : UNRANKED;
            continue;
        }
        const value pixel = chunk_value(image, loaded, i - 2, index, y);
        row[i] = chunk_holds(loaded, i - 2) && value_is_finite(pixel) ? (ranked)pixel : UNRANKED;
    }
    const double first_x = offset_by(left, 0), dy = offset_by(y, 0) - area->y;
    double sum = 0, by_x = 0;
    uint taken = 0, holes = 0;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const double dx = (first_x + lane) - area->x, shading = tr_moments_shading(area, dx, dy);
        const ranked own = row[lane + 2], second = second_beside(row + lane + 2);
        const double level = rank_to_real(own) - shading, cooled = rank_to_real(second) - shading;
        const bool hot = cooling & (second != UNRANKED) & tr_moments_is_hot(area, level, cooled);
        const double chosen = hot ? cooled : level;
        const bool inside = tr_moments_inside(area, dx, dy);
        const bool take =
            inside & (own != UNRANKED) & (chosen >= area->low) & (chosen <= area->high);
        const double weight = take ? chosen - area->offset : 0, moment = weight * dx;
        taken += take;
        holes += inside & (own == UNRANKED);
        sum += weight;
        by_x += moment;
        mine->squares = fma(weight, weight, mine->squares);
        mine->xx = fma(moment, dx, mine->xx);
    }
    mine->sum += sum;
    mine->x += by_x;
    mine->y = fma(sum, dy, mine->y);
    mine->yy = fma(sum * dy, dy, mine->yy);
    mine->xy = fma(by_x, dy, mine->xy);
    mine->count += taken;
    mine->holes += holes;
    mine->visited += CHUNK;
}

#endif
