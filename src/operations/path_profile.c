/* The profile along a path of straight segments, in even steps, averaged across its width. */
#include "operations/profile_kinds.h"

#include "base/memory.h"
#include "model/outline.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    tr_point from, to;
    double dx, dy, length;
} segment;

static segment segment_of(const tr_path *path, size_t index)
{
    const double *ends = path->points + 2 * index;
    const double dx = ends[2] - ends[0], dy = ends[3] - ends[1];
    return (segment){{ends[0], ends[1]}, {ends[2], ends[3]}, dx, dy, hypot(dx, dy)};
}

double tr_path_length(const tr_path *path)
{
    double length = 0;
    for (size_t i = 0; i + 1 < path->count; i++)
        length += segment_of(path, i).length;
    return length;
}

/* Exact at both ends, and where they are equal. */
static double part_way(double from, double to, double done, double whole)
{
    return done == 0 || from == to ? from : done >= whole ? to : from + (to - from) * done / whole;
}

/* For each step: its x and y and the way across it, as a device takes them, and its physical
 * distance. */
static void lay_steps(const tr_path *path, const tr_scale *scale, uint32_t steps, double *centres,
                      double *positions)
{
    /* Distances are counted in steps here, so that those of a lone segment are whole numbers. */
    const double length = tr_path_length(path), last = steps - 1;
    double start = 0, passed = 0, physical = 0;
    uint32_t step = 0;
    for (size_t i = 0; i + 1 < path->count; i++) {
        const segment own = segment_of(path, i);
        const double size = hypot(own.dx * scale->x, own.dy * scale->y);
        passed += own.length;
        const bool ends_path = passed == length;
        const double end = ends_path ? last : passed / length * last;
        for (; step < steps && (ends_path || step < end); step++) {
            centres[4 * step] = part_way(own.from.x, own.to.x, step - start, end - start);
            centres[4 * step + 1] = part_way(own.from.y, own.to.y, step - start, end - start);
            centres[4 * step + 2] = own.length > 0 ? -own.dy / own.length : 0;
            centres[4 * step + 3] = own.length > 0 ? own.dx / own.length : 1;
            positions[step] = part_way(physical, physical + size, step - start, end - start);
        }
        start = end;
        physical += size;
    }
}

typedef struct {
    uint32_t steps;
    double *centres, *positions;
    tr_stats_accumulator *stats;
} sampled;

static void add_rows(const tr_run *run, const sampled *all, double length, bool spread,
                     tr_result *result)
{
    tr_job measured = run->job; /* these statistics are of values that are already divided */
    measured.mix.divisor = 1;
    tr_table *table = &result->table;
    tr_table_reserve(table, all->steps);
    uint64_t points = 0;
    for (uint32_t step = 0; step < all->steps; step++) {
        const tr_stats_accumulator *stats = &all->stats[step];
        points += stats->count + stats->skipped;
        TR_ADD_NUMBERS(table, part_way(0, length, step, all->steps - 1), all->centres[4 * step],
                       all->centres[4 * step + 1],
                       tr_scaled(measured.scaling,
                                 (stats->sum.rounded + stats->sum.rest) / (double)stats->count));
        tr_table_add(table, tr_cell_unsigned(stats->count));
        if (spread)
            tr_add_spread_cells(table, &measured, stats);
        if (tr_scale_is_set(&run->scale))
            TR_ADD_NUMBERS(table, all->positions[step]);
    }
    if (points == 0)
        tr_result_warn(result, "the whole line lies outside the %s", tr_job_area_name(&run->job));
}

bool tr_profile_path(const tr_run *run, const tr_path *path, bool spread, tr_result *result,
                     tr_error *error)
{
    const tr_job *job = &run->job;
    const tr_rect region = job->region;
    const double length = tr_path_length(path);
    const tr_line_settings line = {
        .middle = (path->width - 1) / 2.0,
        .left = region.x,
        .top = region.y,
        .right = region.x + (region.width - 1.0),
        .bottom = region.y + (region.height - 1.0),
        .tolerance = 1e-9,
        .steps = (uint32_t)round(length) + 1,
        .width = path->width,
    };
    const sampled all = {line.steps, tr_alloc(line.steps, 4 * sizeof(double), error),
                         tr_alloc(line.steps, sizeof(double), error),
                         tr_alloc(line.steps, sizeof(tr_stats_accumulator), error)};
    bool done = all.centres && all.positions && all.stats;
    if (done)
        lay_steps(path, &run->scale, all.steps, all.centres, all.positions);
    const uint64_t bytes = job->timing->bytes;
    done =
        done && run->device->backend->line(run->device, job, &line, all.centres, all.stats, error);
    job->timing->bytes =
        bytes + TR_MIN(tr_job_bytes(job, region),
                       tr_job_bytes(job, (tr_rect){0, 0, line.steps, line.width + 1}));
    if (done)
        add_rows(run, &all, length, spread, result);
    free(all.centres);
    free(all.positions);
    free(all.stats);
    return done;
}

/* Adds the pixels from which a segment's points take any weight: those less than a pixel from them.
 */
static bool add_footprint(segment own, uint32_t width, tr_rect bounds, tr_regions *footprints,
                          tr_error *error)
{
    const double reach = 0.999, half = (width - 1) / 2.0 + reach;
    const double x = own.length > 0 ? own.dx / own.length : 1,
                 y = own.length > 0 ? own.dy / own.length : 0;
    const tr_point a = {own.from.x - reach * x, own.from.y - reach * y};
    const tr_point b = {own.to.x + reach * x, own.to.y + reach * y};
    double corners[] = {a.x - half * y, a.y + half * x, b.x - half * y, b.y + half * x,
                        b.x + half * y, b.y - half * x, a.x + half * y, a.y - half * x};
    return tr_outline_add_regions(&(tr_outline){TR_OUTLINE_POLYGON, TR_COUNT(corners), corners}, "",
                                  bounds, footprints, error);
}

/* Counts each pixel once, however many segments pass over it. */
static uint64_t count_unseen(const tr_run *run, const tr_region *footprint, tr_mask *seen)
{
    uint64_t count = 0;
    for (size_t i = 0; i < tr_region_run_count(footprint); i++) {
        const tr_pixel_run row = tr_region_run(footprint, i);
        for (uint32_t x = row.x; x < row.x + row.length; x++)
            if (tr_mask_holds(run->saturated, x, row.y) && tr_mask_holds(run->job.mask, x, row.y) &&
                !tr_mask_holds(seen, x, row.y) && x - (uint32_t)seen->box.x < seen->box.width &&
                row.y - (uint32_t)seen->box.y < seen->box.height) {
                *tr_mask_word(seen, x, row.y) |= UINT64_C(1) << x % 64;
                count++;
            }
    }
    return count;
}

bool tr_count_saturated_on_path(const tr_run *run, const tr_path *path, uint64_t *count,
                                tr_error *error)
{
    tr_mask *seen = tr_mask_new(run->job.region, error);
    tr_regions *footprints = seen ? tr_regions_new(error) : NULL;
    bool done = footprints != NULL;
    for (size_t i = 0; done && i + 1 < path->count; i++)
        done = add_footprint(segment_of(path, i), path->width, tr_image_bounds(run->job.image),
                             footprints, error);
    *count = 0;
    for (uint32_t i = 0; done && i < footprints->count; i++)
        *count += count_unseen(run, &footprints->items[i], seen);
    tr_regions_unref(footprints);
    tr_mask_unref(seen);
    return done;
}
