/* Sums, deviations and extremes. A part of ../shared.h. */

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
