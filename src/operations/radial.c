/* The profile by distance from a point: a pixel is in the ring round(distance). */
#include "operations/operations.h"

#include "backends/accumulator.h"
#include "base/memory.h"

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

static void fill_table(const tr_job *job, const tr_stats_accumulator *accumulators, uint32_t count,
                       tr_result *result)
{
    const tr_request *request = &result->request;
    const tr_scale *scale = &request->scale;
    const bool square = fabs(scale->x - scale->y) <= 1e-6 * scale->x;
    if (!square)
        tr_result_warn(result, "the pixels are not square, so a ring has no one position");
    tr_table *table = &result->table;
    tr_table_add_columns(table, "radius,sum,mean,count%s", request->spread ? ",min,max,sd" : "");
    tr_add_position_column(result);
    for (uint32_t ring = 0; ring < count; ring++) {
        tr_table_add(table, tr_cell_integer(ring));
        tr_add_accumulator_cells(table, job, &accumulators[ring], request->spread);
        if (tr_scale_is_set(scale))
            tr_table_add(table, tr_cell_real(square ? ring * scale->x : NAN));
    }
}

bool tr_run_radial(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    const tr_rings rings = rings_over(job->region, result->request.shape.from);
    const uint32_t count = rings.first + rings.count;
    tr_stats_accumulator *accumulators = tr_alloc(count, sizeof *accumulators, error);
    const bool done =
        accumulators &&
        device->backend->radial(device, job, &rings, accumulators + rings.first, error) &&
        tr_check_stats(device, job, accumulators, count, error);
    if (done)
        fill_table(job, accumulators, count, result);
    free(accumulators);
    return done && tr_table_ok(&result->table, error);
}
