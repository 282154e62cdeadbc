/* The profile along a line, averaged across its width. */
#include "operations/operations.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static double part_way(double from, double to, uint32_t step, uint32_t last)
{
    return step == 0 || from == to ? from : step == last ? to : from + (to - from) * step / last;
}

static void fill_table(const tr_job *job, const double *centres,
                       const tr_stats_accumulator *accumulators, uint32_t steps, tr_result *result)
{
    const tr_request *request = &result->request;
    const tr_scale *scale = &request->scale;
    const double dx = request->shape.to.x - request->shape.from.x;
    const double dy = request->shape.to.y - request->shape.from.y;
    tr_job measured = *job; /* these accumulators hold values that are already divided */
    measured.mix.divisor = 1;
    tr_table *table = &result->table;
    tr_table_add_columns(table, "distance,x,y,mean,count%s", request->spread ? ",min,max,sd" : "");
    tr_add_position_column(result);
    uint64_t points = 0;
    for (uint32_t step = 0; step < steps; step++) {
        const tr_stats_accumulator *accumulator = &accumulators[step];
        points += accumulator->count + accumulator->skipped;
        tr_table_add(table, tr_cell_real(part_way(0, hypot(dx, dy), step, steps - 1)));
        tr_table_add(table, tr_cell_real(centres[4 * step]));
        tr_table_add(table, tr_cell_real(centres[4 * step + 1]));
        tr_table_add(table, tr_cell_real((accumulator->sum.rounded + accumulator->sum.rest) /
                                         (double)accumulator->count));
        tr_table_add(table, tr_cell_unsigned(accumulator->count));
        if (request->spread)
            tr_add_spread_cells(table, &measured, accumulator);
        if (tr_scale_is_set(scale))
            tr_table_add(table, tr_cell_real(part_way(0, hypot(dx * scale->x, dy * scale->y), step,
                                                      steps - 1)));
    }
    if (points == 0)
        tr_result_warn(result, "the whole line lies outside the %s", tr_job_area_name(job));
}

bool tr_run_line(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_shape *shape = &result->request.shape;
    shape->width = TR_MAX(shape->width, 1);
    const double dx = shape->to.x - shape->from.x, dy = shape->to.y - shape->from.y;
    const double length = hypot(dx, dy);
    const tr_rect region = job->region;
    const tr_line_settings line = {
        .middle = (shape->width - 1) / 2.0,
        .left = region.x,
        .top = region.y,
        .right = region.x + (region.width - 1.0),
        .bottom = region.y + (region.height - 1.0),
        .tolerance = 1e-9,
        .steps = (uint32_t)round(length) + 1,
        .width = shape->width,
    };
    double *centres = tr_alloc(line.steps, 4 * sizeof *centres, error);
    tr_stats_accumulator *accumulators = tr_alloc(line.steps, sizeof *accumulators, error);
    bool done = centres && accumulators;
    for (uint32_t step = 0; done && step < line.steps; step++) {
        centres[4 * step] = part_way(shape->from.x, shape->to.x, step, line.steps - 1);
        centres[4 * step + 1] = part_way(shape->from.y, shape->to.y, step, line.steps - 1);
        centres[4 * step + 2] = length > 0 ? -dy / length : 0;
        centres[4 * step + 3] = length > 0 ? dx / length : 1;
    }
    const uint64_t bytes = job->timing->bytes;
    done = done && device->backend->line(device, job, &line, centres, accumulators, error);
    job->timing->bytes =
        bytes + TR_MIN(tr_job_bytes(job, region),
                       tr_job_bytes(job, (tr_rect){0, 0, line.steps, line.width + 1}));
    if (done)
        fill_table(job, centres, accumulators, line.steps, result);
    free(centres);
    free(accumulators);
    return done && tr_table_ok(&result->table, error);
}
