/* A spot and its sums. A part of ../shared.h. */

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
