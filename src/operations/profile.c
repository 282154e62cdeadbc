/* Profiles of the region: columns and rows from one pass, or one row for a frame. */
#include "operations/operations.h"

#include "backends/sums_check.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static void warn_of_lost_sums(const tr_job *job, const tr_total *totals, uint32_t count,
                              tr_result *result)
{
    if (tr_job_is_exact(job))
        return;
    double largest = 0;
    for (uint32_t i = 0; i < count; i++)
        largest = isfinite(totals[i].real) ? fmax(largest, fabs(totals[i].real)) : INFINITY;
    if (isinf(largest))
        tr_result_warn(result, "some sums are too large for a double, and are left empty");
    else if (tr_job_is_whole(job) && largest > 0x1p53)
        tr_result_warn(result, "some sums are beyond 2⁵³, and are rounded to 16 digits");
}

/* `spread` is NULL unless it was asked for. */
static void fill_table(const tr_job *job, const tr_sums *sums, const tr_stats_accumulator *spread,
                       tr_result *result)
{
    const tr_rect region = job->region;
    const tr_axis axis = result->request.axis;
    const bool rows = axis == TR_AXIS_ROWS;
    const uint32_t first = rows ? region.width : 0, lines = tr_accumulator_count(job, axis);
    const uint32_t start = (uint32_t)(rows ? region.y : region.x);
    const uint32_t length = rows ? region.width : region.height;
    tr_table *table = &result->table;
    tr_table_add_columns(table, "%s,sum,mean,count%s", rows ? "y" : "x",
                         spread ? ",min,max,sd" : "");
    tr_add_position_column(result);
    tr_table_reserve(table, lines);
    for (uint32_t line = 0; line < lines; line++) {
        const tr_total sum = sums->totals[first + line];
        const uint32_t count = tr_job_may_skip(job) ? sums->counts[first + line] : length;
        tr_table_add(table, tr_cell_integer(start + line));
        tr_table_add(table, tr_job_sum_cell(job, sum));
        tr_table_add(table, tr_job_mean_cell(job, sum, count));
        tr_table_add(table, tr_cell_integer(count));
        if (spread)
            tr_add_spread_cells(table, job, &spread[line]);
        tr_add_position_cell(result, axis, start + line);
    }
    warn_of_lost_sums(job, sums->totals + first, lines, result);
}

static bool finish_axis(tr_device *device, const tr_job *job, const tr_sums *sums,
                        tr_result *result, tr_error *error)
{
    const tr_axis axis = result->request.axis;
    tr_stats_accumulator *spread = NULL;
    bool done = true;
    if (result->request.spread) {
        spread = tr_alloc(tr_accumulator_count(job, axis), sizeof *spread, error);
        done = spread && tr_gather_stats(device, job, axis, spread, error);
    }
    if (done)
        fill_table(job, sums, spread, result);
    free(spread);
    return done && tr_table_ok(&result->table, error);
}

static bool run_columns_and_rows(tr_device *device, const tr_job *job, tr_result *result,
                                 tr_error *error)
{
    if (result->request.axis == TR_AXIS_DEFAULT)
        result->request.axis = TR_AXIS_COLUMNS;
    tr_result *companion = result->companion = tr_result_new(&result->request, error);
    if (!companion)
        return false;
    companion->request.axis = result->request.axis == TR_AXIS_ROWS ? TR_AXIS_COLUMNS : TR_AXIS_ROWS;

    const uint32_t lines = job->region.width + job->region.height;
    const tr_sums sums = {tr_alloc(lines, sizeof *sums.totals, error),
                          tr_alloc(lines, sizeof *sums.counts, error)};
    const bool done = sums.totals && sums.counts &&
                      device->backend->sums(device, job, &sums, error) &&
                      tr_sums_check(device, job, &sums, error) &&
                      finish_axis(device, job, &sums, result, error) &&
                      finish_axis(device, job, &sums, companion, error);
    free(sums.totals);
    free(sums.counts);
    return done;
}

static bool run_frame(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_stats_accumulator all;
    if (!tr_gather_stats(device, job, TR_AXIS_DEFAULT, &all, error))
        return false;
    const bool spread = result->request.spread;
    tr_table_add_columns(&result->table, "sum,mean,count%s", spread ? ",min,max,sd" : "");
    tr_add_accumulator_cells(&result->table, job, &all, spread);
    return tr_table_ok(&result->table, error);
}

bool tr_run_profile(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_request *request = &result->request;
    if (request->shape.kind == TR_SHAPE_REGION)
        return (request->axis == TR_AXIS_FRAMES ? run_frame : run_columns_and_rows)(device, job,
                                                                                    result, error);
    const tr_shape *shape = &request->shape;
    const double reach =
        fabs(shape->from.x) + fabs(shape->from.y) + fabs(shape->to.x) + fabs(shape->to.y);
    if (!(reach <= 4 * TR_MAX_COORDINATE) || shape->width > TR_MAX_LINE_WIDTH)
        return tr_fail(error, TR_ERROR_USAGE, "the shape is too far from the image, or too wide");
    request->axis = TR_AXIS_DEFAULT;
    return (shape->kind == TR_SHAPE_LINE ? tr_run_line : tr_run_radial)(device, job, result, error);
}
