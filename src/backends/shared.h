/* The structs that pass between host and kernels, and how accumulators merge. Both compilers read
 * this file, so each is written once. Wide members come first, and sizes are multiples of 8, so
 * there is no padding. */
#ifndef TR_SHARED_H
#define TR_SHARED_H

#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#include <stdint.h>
typedef double real;
#define INLINE static inline __attribute__((always_inline))
#define real_add(a, b) ((a) + (b))
#define real_sub(a, b) ((a) - (b))
#define real_mul(a, b) ((a) * (b))
#define real_add_product(sum, a, b) ((sum) + (a) * (b))
#define real_less(a, b) ((a) < (b))
#define real_equal(a, b) ((a) == (b))
#define real_size(a) __builtin_fabs(a)
#define real_root(a) __builtin_sqrt(a)
#define real_rsqrt(a) (1 / __builtin_sqrt(a))
#define real_from_long(a) ((double)(a))
#define real_from_float(a) ((double)(a))
#define real_truncate(a) ((int)(a))
#define real_is_finite(a) __builtin_isfinite(a)
#define real_to_float(a) ((float)(a))
#if defined(__FMA__) || defined(__FP_FAST_FMA)
#define HAS_FUSED 1
#define real_fused(a, b, c) __builtin_fma(a, b, c)
#else
#define HAS_FUSED 0
#define real_fused(a, b, c) ((a) * (b) + (c))
#endif
#define real_divide(a, b, inverse_of_b) ((a) / (b))
#define TR_GLOBAL
#else
#define TR_GLOBAL global
#endif

#define TR_PICK_LUMA 4

/* The rows of a region that one launch covers, and how to read their pixels. */
typedef struct {
    uint64_t pitch; /* bytes from one row of the buffer to the next */
    uint64_t correction_pitch, mask_pitch;
    real divisor;
    real inverse_divisor;
    real flat_mean; /* for a correction that is held as its frames */
    uint32_t weights[4];
    uint32_t picked;  /* a channel, or TR_PICK_LUMA */
    uint32_t top_row; /* the image row with which the buffer begins */
    uint32_t x, y, width, height;
    uint32_t image_width, image_height;
    uint32_t correction_top_row, mask_top_row;
    uint32_t mask_left; /* the column of a mask row's first bit: a multiple of 64 */
    uint32_t unused;
} tr_strip;

/* The luma of colours that are not integers. A grey keeps its value. Two fused steps give the very
 * quotient that a division does, since the divisor is a small integer, and are far quicker. */
INLINE real tr_luma(const tr_strip *strip, real red, real green, real blue)
{
    real sum = real_mul(real_from_long((int)strip->weights[0]), red);
    sum = real_add_product(sum, real_from_long((int)strip->weights[1]), green);
    sum = real_add_product(sum, real_from_long((int)strip->weights[2]), blue);
#if HAS_FUSED
    const real near = sum * strip->inverse_divisor;
    const real luma =
        real_fused(real_fused(-near, strip->divisor, sum), strip->inverse_divisor, near);
#else
    const real luma = real_divide(sum, strip->divisor, strip->inverse_divisor);
#endif
    return (real_equal(red, green) & real_equal(green, blue)) ? green : luma;
}

/* The bits of a mask's row for `count` pixels, from 1 to 64, starting at bit `x`. Higher bits of
 * the result are set, so it is all ones if the mask holds every one of those pixels. A macro, so
 * that the row may be in any of OpenCL's address spaces. */
#define TR_MASK_BITS(row, x, count)                                                                \
    ((row)[(x) / 64] >> (x) % 64 | (row)[((x) + (count)-1) / 64] << 1 << (63 - (x) % 64) |         \
     ~(uint64_t)1 << ((count)-1))

/* Widens the lowest bits of a mask to the four 8-bit or two 16-bit samples of a 32-bit word. */
#define TR_BITS_TO_BYTES(bits) ((((bits)&15) * 0x00204081 & 0x01010101) * 0xFF)
#define TR_BITS_TO_SHORTS(bits) ((((bits)&3) * 0x8001 & 0x00010001) * 0xFFFF)

/* The most pixels of a row that a CPU turns into values at once. */
#define TR_RUN 1024

/* The widest run of a row that a CPU sums at once. Its column sums stay in the core's cache. */
#define TR_CPU_TILE 4096

/* The most 16-bit values whose sum is sure to fit 32 bits, as a power of two. */
#define TR_DIRECT_SPAN 65536

typedef struct {
    uint32_t tiles, bands, band_rows;
    uint32_t stride; /* column partials in a band */
    uint32_t lead;   /* those left of the region, which starts inside a chunk */
    uint32_t unused;
} tr_sums_layout;

/* A texel is its samples less `centre`, unscaled. The squares are of lengths in those units. */
typedef struct {
    real centre;
    real unit_square;
    real least_square;              /* a shorter texel is skipped */
    real short_square, long_square; /* outside these it is far from unit length */
    real slope_x, slope_y;          /* for a difference of 1 in value between neighbouring pixels */
    uint32_t as_map, rebuild_z, x_in_alpha;
} tr_normal_settings;

INLINE uint32_t tr_normal_x_channel(const tr_normal_settings *map, uint32_t channels)
{
    return map->x_in_alpha ? channels - 1 : 0;
}

INLINE uint32_t tr_normal_y_channel(const tr_normal_settings *map, uint32_t channels)
{
    return map->x_in_alpha && channels == 2 ? 0 : 1;
}

typedef struct {
    real x, y, z;
    uint64_t count, skipped, off_unit;
} tr_normal_accumulator;

INLINE void tr_normal_accumulator_merge(tr_normal_accumulator *mine,
                                        const tr_normal_accumulator *other)
{
    mine->x = real_add(mine->x, other->x);
    mine->y = real_add(mine->y, other->y);
    mine->z = real_add(mine->z, other->z);
    mine->count += other->count;
    mine->skipped += other->skipped;
    mine->off_unit += other->off_unit;
}

/* A sum and what rounding has dropped from it. Together they hold any sum of integers exactly. */
typedef struct {
    real rounded, rest;
} tr_wide_sum;

INLINE void tr_wide_sum_merge(tr_wide_sum *mine, const tr_wide_sum *other)
{
    const real sum = real_add(mine->rounded, other->rounded);
    const real taken = real_sub(sum, mine->rounded);
    const real dropped =
        real_add(real_sub(mine->rounded, real_sub(sum, taken)), real_sub(other->rounded, taken));
    mine->rounded = sum;
    mine->rest = real_add(real_add(mine->rest, other->rest), dropped);
}

/* Deviations are from `pivot`, one of the values, so that 60000 ± 1 loses no digits. */
typedef struct {
    tr_wide_sum sum;
    real pivot, deviations, squares;
    real min, max;
    uint64_t count, skipped;
    uint32_t min_at, max_at; /* y × the image's width + x */
} tr_stats_accumulator;

/* Values must come in reading order, for the first of equal extremes to win. Zeros are an empty
 * accumulator. */
INLINE void tr_stats_accumulator_add(tr_stats_accumulator *mine, real number, uint32_t at)
{
    if (!real_is_finite(number)) {
        mine->skipped++;
        return;
    }
    if (mine->count++ == 0) {
        mine->pivot = mine->min = mine->max = number;
        mine->min_at = mine->max_at = at;
    }
    const real deviation = real_sub(number, mine->pivot);
    mine->sum.rounded = real_add(mine->sum.rounded, number);
    mine->deviations = real_add(mine->deviations, deviation);
    mine->squares = real_add_product(mine->squares, deviation, deviation);
    if (real_less(number, mine->min)) {
        mine->min = number;
        mine->min_at = at;
    }
    if (real_less(mine->max, number)) {
        mine->max = number;
        mine->max_at = at;
    }
}

INLINE void tr_stats_accumulator_move_pivot(tr_stats_accumulator *accumulator, real pivot)
{
    const real shift = real_sub(accumulator->pivot, pivot);
    const real moved =
        real_add_product(accumulator->deviations, real_from_long((long)accumulator->count), shift);
    accumulator->squares =
        real_add_product(accumulator->squares, shift, real_add(accumulator->deviations, moved));
    accumulator->deviations = moved;
    accumulator->pivot = pivot;
}

INLINE void tr_stats_accumulator_merge(tr_stats_accumulator *mine, tr_stats_accumulator other)
{
    other.skipped = mine->skipped += other.skipped;
    if (other.count == 0)
        return;
    if (mine->count == 0) {
        *mine = other;
        return;
    }
    /* The pivot nearer to the joint mean stays, so one wild pixel cannot cost the rest digits. */
    const real both = real_add(mine->deviations, other.deviations);
    const real gap = real_sub(other.pivot, mine->pivot);
    const real from_mine = real_add_product(both, real_from_long((long)other.count), gap);
    const real from_other = real_add_product(both, real_from_long(-(long)mine->count), gap);
    if (real_less(real_size(from_other), real_size(from_mine)))
        tr_stats_accumulator_move_pivot(mine, other.pivot);
    else
        tr_stats_accumulator_move_pivot(&other, mine->pivot);
    mine->deviations = real_add(mine->deviations, other.deviations);
    mine->squares = real_add(mine->squares, other.squares);
    mine->count += other.count;
    tr_wide_sum_merge(&mine->sum, &other.sum);
    if (real_less(other.min, mine->min) ||
        (real_equal(other.min, mine->min) && other.min_at < mine->min_at)) {
        mine->min = other.min;
        mine->min_at = other.min_at;
    }
    if (real_less(mine->max, other.max) ||
        (real_equal(other.max, mine->max) && other.max_at < mine->max_at)) {
        mine->max = other.max;
        mine->max_at = other.max_at;
    }
}

/* The sum, squares and extremes of at most TR_DIRECT_SPAN grey integers, and of a whole line. */
typedef struct {
    uint64_t squares;
    uint32_t sum;
    uint16_t min, max;
} tr_spread_part;

typedef struct {
    uint64_t squares, sum;
    uint32_t min, max;
} tr_spread;

INLINE tr_spread tr_spread_start(void)
{
    const tr_spread empty = {0, 0, 0xFFFF, 0};
    return empty;
}

INLINE void tr_spread_merge(tr_spread *mine, tr_spread other)
{
    mine->squares += other.squares;
    mine->sum += other.sum;
    mine->min = other.min < mine->min ? other.min : mine->min;
    mine->max = other.max > mine->max ? other.max : mine->max;
}

INLINE void tr_spread_add(tr_spread *mine, tr_spread_part part)
{
    const tr_spread other = {part.squares, part.sum, part.min, part.max};
    tr_spread_merge(mine, other);
}

/* For one value or more. The pivot is an integer near the mean, where the sums are smallest. The
 * extremes have no places. */
INLINE tr_stats_accumulator tr_stats_of_spread(tr_spread spread, uint32_t count)
{
    const uint64_t pivot = (uint32_t)((float)spread.sum / (float)count);
    const tr_stats_accumulator stats = {
        .sum = {real_from_long((int64_t)spread.sum), real_from_long(0)},
        .pivot = real_from_long((int64_t)pivot),
        .deviations = real_from_long((int64_t)(spread.sum - pivot * count)),
        .squares =
            real_from_long((int64_t)(spread.squares - pivot * (2 * spread.sum - pivot * count))),
        .min = real_from_long((int)spread.min),
        .max = real_from_long((int)spread.max),
        .count = count};
    return stats;
}

/* The sums are of value × (x − box.x) and value × (y − box.y), for the region's own box. */
typedef struct {
    tr_stats_accumulator stats;
    real sum_x, sum_y;
} tr_region_accumulator;

INLINE void tr_region_accumulator_merge(tr_region_accumulator *mine, tr_region_accumulator other)
{
    tr_stats_accumulator_merge(&mine->stats, other.stats);
    mine->sum_x = real_add(mine->sum_x, other.sum_x);
    mine->sum_y = real_add(mine->sum_y, other.sum_y);
}

/* Some of one region's runs, in reading order: the work of one task or work-group. */
typedef struct {
    uint32_t region;               /* its index */
    uint32_t first_run, run_count; /* among the region's runs */
    uint32_t pixels;
    uint32_t left, top; /* of the region's box */
    uint32_t width;     /* of that box if the region fills it, and so has no list of runs; else 0 */
    uint32_t runs_at;   /* on a device: where these runs are in its list, in 32-bit words */
} tr_slice;

typedef struct {
    uint32_t x, y, length;
} tr_slice_run;

typedef struct {
    real middle;                   /* (width − 1) / 2 */
    real left, top, right, bottom; /* the centres of the outermost pixels that may be read */
    real tolerance;                /* a point this near a pixel's centre is on it */
    uint32_t steps, width;
} tr_line_settings;

/* A step of a line, and those of its points that may be inside. */
typedef struct {
    real x, y;
    real across_x, across_y; /* a unit vector at right angles to the line */
    uint32_t first, end;     /* the points from one up to, but without, the other */
} tr_line_step;

/* A point, as a pixel and the fractions of the way to the next ones. */
typedef struct {
    real right, down;
    uint32_t x, y;
} tr_line_point;

INLINE bool tr_line_split(real place, real low, real high, real tolerance, uint32_t *pixel,
                          real *fraction)
{
    const real nudged = real_add(place, tolerance);
    if (real_less(nudged, low) || !real_less(place, real_add(high, tolerance)))
        return false;
    *pixel = real_truncate(nudged);
    *fraction = real_sub(place, real_from_long((int)*pixel));
    if (real_less(*fraction, tolerance) || !real_less(place, high))
        *fraction = real_from_long(0);
    return true;
}

/* Point number `across` of a step. False if it is outside. */
INLINE bool tr_line_locate(const tr_line_settings *line, const tr_line_step *step, uint32_t across,
                           tr_line_point *point)
{
    const real offset = real_sub(real_from_long((int)across), line->middle);
    return tr_line_split(real_add_product(step->x, offset, step->across_x), line->left, line->right,
                         line->tolerance, &point->x, &point->right) &&
           tr_line_split(real_add_product(step->y, offset, step->across_y), line->top, line->bottom,
                         line->tolerance, &point->y, &point->down);
}

/* The rings about x, y that a region touches. They are told apart by squares of distances, which
 * every device works out alike. */
typedef struct {
    real x, y;
    uint32_t first, count;
    uint32_t with_spread; /* otherwise only sums and counts are wanted */
    uint32_t unused;
} tr_rings;

typedef struct {
    real sum, count;
} tr_ring_sum;

INLINE real tr_rings_square(const tr_rings *rings, int x, int y)
{
    const real dx = real_sub(real_from_long(x), rings->x),
               dy = real_sub(real_from_long(y), rings->y);
    return real_add_product(real_mul(dx, dx), dy, dy);
}

INLINE real tr_ring_start(uint32_t ring)
{
    const real radius = real_from_float(ring > 0 ? (float)ring - 0.5F : 0.0F);
    return real_mul(radius, radius);
}

INLINE bool tr_ring_holds(uint32_t ring, real square)
{
    return !real_less(square, tr_ring_start(ring)) && real_less(square, tr_ring_start(ring + 1));
}

/* The ring that holds `square`, found by walking from one nearby. */
INLINE uint32_t tr_ring_near(uint32_t ring, real square)
{
    while (real_less(square, tr_ring_start(ring)))
        ring--;
    while (!real_less(square, tr_ring_start(ring + 1)))
        ring++;
    return ring;
}

/* The pixels whose rings a GPU adds up in local memory. */
#define TR_RING_TILE_WIDTH 256
#define TR_RING_TILE_HEIGHT 128

/* Works out the squares of one row's distances in floats. The root of one, plus a half, is off by
 * less than TR_RING_DOUBT times itself, and as much again. */
#define TR_RING_DOUBT 0x1p-20F

typedef struct {
    float x, rest_of_x, rise;
} tr_ring_finder;

INLINE tr_ring_finder tr_ring_finder_for(const tr_rings *rings, int y)
{
    const float x = real_to_float(rings->x);
    const float dy = real_to_float(real_sub(real_from_long(y), rings->y));
    const tr_ring_finder finder = {x, real_to_float(real_sub(rings->x, real_from_float(x))),
                                   dy * dy};
    return finder;
}

INLINE float tr_ring_finder_square(const tr_ring_finder *finder, float x)
{
    const float dx = (x - finder->x) - finder->rest_of_x;
    return dx * dx + finder->rise;
}

/* Bin k holds the values from thresholds[k] up to, but without, thresholds[k + 1]. A value's bin is
 * usually (value − origin) × bins_per_unit, and the thresholds have the last word. */
typedef struct {
    real origin, bins_per_unit;
    uint32_t count, unused;
} tr_bins;

/* For a finite number. It gives `count` for one that is in no bin. */
INLINE uint32_t tr_search_bins(TR_GLOBAL const real *thresholds, uint32_t count, real number)
{
    if (real_less(number, thresholds[0]) || !real_less(number, thresholds[count]))
        return count;
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (real_less(number, thresholds[middle]))
            high = middle;
        else
            low = middle;
    }
    return low;
}

/* Arithmetic that has been found to put every integer in the same bin as the thresholds do. A
 * `count` of 0 says that there is none. */
typedef struct {
    uint64_t bias;
    uint32_t low, span, scale, shift;
    uint32_t count;
    uint32_t is_narrow; /* 32 bits hold the product, which vectors then work out far sooner */
} tr_bin_rule;

/* `narrow` may be set if the rule `is_narrow`. */
INLINE uint32_t tr_bin_by_rule(const tr_bin_rule *rule, bool narrow, uint32_t whole)
{
    const uint32_t above = whole - rule->low;
    const uint32_t bin =
        narrow ? (above * rule->scale + (uint32_t)rule->bias) >> rule->shift
               : (uint32_t)(((uint64_t)above * rule->scale + rule->bias) >> rule->shift);
    const uint32_t last = rule->count - 1, inside = bin < last ? bin : last;
    return above < rule->span ? inside : rule->count;
}

/* A spot is sought within a box: the job's region. */
typedef struct {
    real least; /* the smallest value that is above the threshold */
    uint32_t x, y, width, height;
    uint32_t start; /* as an index into the box */
    uint32_t unused;
} tr_spot_settings;

/* Coordinates are from the box's corner. */
typedef struct {
    tr_wide_sum sum;
    real sum_x, sum_y; /* weighted by value */
    uint64_t count, skipped;
    uint32_t left, top, right, bottom; /* all inside the spot */
} tr_spot_accumulator;

INLINE void tr_spot_accumulator_merge(tr_spot_accumulator *mine, const tr_spot_accumulator *other)
{
    tr_wide_sum_merge(&mine->sum, &other->sum);
    mine->sum_x = real_add(mine->sum_x, other->sum_x);
    mine->sum_y = real_add(mine->sum_y, other->sum_y);
    mine->count += other->count;
    mine->skipped += other->skipped;
    mine->left = other->left < mine->left ? other->left : mine->left;
    mine->top = other->top < mine->top ? other->top : mine->top;
    mine->right = other->right > mine->right ? other->right : mine->right;
    mine->bottom = other->bottom > mine->bottom ? other->bottom : mine->bottom;
}

INLINE void tr_spot_accumulator_add(tr_spot_accumulator *mine, real weight, uint32_t x, uint32_t y)
{
    mine->sum.rounded = real_add(mine->sum.rounded, weight);
    mine->sum_x = real_add_product(mine->sum_x, weight, real_from_long((int)x));
    mine->sum_y = real_add_product(mine->sum_y, weight, real_from_long((int)y));
    mine->count++;
    mine->left = x < mine->left ? x : mine->left;
    mine->top = y < mine->top ? y : mine->top;
    mine->right = x > mine->right ? x : mine->right;
    mine->bottom = y > mine->bottom ? y : mine->bottom;
}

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

#endif
