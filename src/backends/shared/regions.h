/* Many regions at once. A part of ../shared.h. */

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
