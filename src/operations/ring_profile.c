/* The profile by distance from a point: a pixel is in the ring round(distance). */
#include "operations/profile_kinds.h"

#include "base/memory.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

static uint32_t ring_of(const tr_rings *rings, double x, double y)
{
    const double square = tr_rings_square(rings, (int32_t)x, (int32_t)y);
    return tr_ring_near((uint32_t)sqrt(square), square);
}

/* From the ring of the region's nearest pixel to that of its farthest corner. */
static tr_rings rings_over(tr_rect region, tr_point centre)
{
    const double right = region.x + (region.width - 1.0), bottom = region.y + (region.height - 1.0);
    tr_rings rings = {.x = centre.x, .y = centre.y};
    rings.first = ring_of(&rings, fmin(fmax(round(centre.x), region.x), right),
                          fmin(fmax(round(centre.y), region.y), bottom));
    const uint32_t last = ring_of(&rings, centre.x - region.x > right - centre.x ? region.x : right,
                                  centre.y - region.y > bottom - centre.y ? region.y : bottom);
    rings.count = last - rings.first + 1;
    return rings;
}

static void add_rows(const tr_job *job, const tr_stats_accumulator *stats, uint32_t count,
                     bool spread, tr_result *result)
{
    const tr_scale *scale = &result->scale;
    const bool square = fabs(scale->x - scale->y) <= 1e-6 * scale->x;
    if (!square)
        tr_result_warn(result, "the pixels are not square, so a ring has no one position");
    tr_table *table = &result->table;
    for (uint32_t ring = 0; ring < count; ring++) {
        tr_table_add(table, tr_cell_integer(ring));
        tr_add_sum_cells(table, job, &stats[ring]);
        if (spread)
            tr_add_spread_cells(table, job, &stats[ring]);
        if (tr_scale_is_set(scale))
            TR_ADD_NUMBERS(table, square ? ring * scale->x : NAN);
    }
}

bool tr_profile_rings(const tr_run *run, tr_point centre, bool spread, tr_result *result,
                      tr_error *error)
{
    const tr_job *job = &run->job;
    const tr_image_info *info = &job->image->info;
    if (fmin(centre.x, centre.y) < -0.5 || centre.x > info->width - 0.5 ||
        centre.y > info->height - 0.5)
        tr_result_warn(result, "the centre is outside the %u×%u image, so the rings are only arcs",
                       info->width, info->height);
    tr_rings rings = rings_over(job->region, centre);
    rings.with_spread = spread;
    const uint32_t count = rings.first + rings.count;
    tr_stats_accumulator *stats = tr_alloc(count, sizeof *stats, error);
    const bool done =
        stats &&
        run->device->backend->radial(run->device, job, &rings, stats + rings.first, error) &&
        tr_check_stats(run->device, job, stats, count, error);
    if (done)
        add_rows(job, stats, count, spread, result);
    free(stats);
    return done;
}
