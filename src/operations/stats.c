/* Count, sum, mean, sd, and the extremes with their places. */
#include "operations/operations.h"

#include "backends/accumulator.h"

#include <math.h>

bool tr_check_stats(const tr_device *device, const tr_job *job,
                    const tr_stats_accumulator *accumulators, uint32_t count, tr_error *error)
{
    uint64_t visited = 0;
    for (uint32_t i = 0; i < count; i++)
        visited += accumulators[i].count + accumulators[i].skipped;
    return tr_check_visited(device, job, visited, error);
}

bool tr_gather_stats(tr_device *device, const tr_job *job, tr_axis axis,
                     tr_stats_accumulator *accumulators, tr_error *error)
{
    return device->backend->stats(device, job, axis, accumulators, error) &&
           tr_check_stats(device, job, accumulators, tr_accumulator_count(job, axis), error);
}

double tr_stats_min(const tr_job *job, const tr_stats_accumulator *accumulator)
{
    return accumulator->count ? accumulator->min / tr_job_divisor(job) : NAN;
}

double tr_stats_max(const tr_job *job, const tr_stats_accumulator *accumulator)
{
    return accumulator->count ? accumulator->max / tr_job_divisor(job) : NAN;
}

double tr_stats_sd(const tr_job *job, const tr_stats_accumulator *accumulator)
{
    if (accumulator->count < 2 || !isfinite(accumulator->squares))
        return NAN;
    if (accumulator->min == accumulator->max)
        return 0;
    const long double count = (long double)accumulator->count, deviations = accumulator->deviations;
    const long double about_mean = accumulator->squares - deviations * deviations / count;
    /* Deviations below 1e-154 have no squares, and then 0 would be a wrong answer. */
    if (about_mean < 1e-290)
        return NAN;
    return (double)(sqrtl(about_mean / (count - 1)) / tr_job_divisor(job));
}

void tr_add_spread_cells(tr_table *table, const tr_job *job,
                         const tr_stats_accumulator *accumulator)
{
    tr_table_add(table, tr_cell_real(tr_stats_min(job, accumulator)));
    tr_table_add(table, tr_cell_real(tr_stats_max(job, accumulator)));
    tr_table_add(table, tr_cell_real(tr_stats_sd(job, accumulator)));
}

void tr_add_accumulator_cells(tr_table *table, const tr_job *job,
                              const tr_stats_accumulator *accumulator, bool spread)
{
    tr_table_add(table, tr_job_wide_sum_cell(job, accumulator->sum));
    tr_table_add(table, tr_job_wide_mean_cell(job, accumulator->sum, accumulator->count));
    tr_table_add(table, tr_cell_unsigned(accumulator->count));
    if (spread)
        tr_add_spread_cells(table, job, accumulator);
}

static void add_extreme(tr_table *table, double value, uint32_t at, uint32_t width)
{
    tr_table_add(table, tr_cell_real(value));
    tr_table_add(table, isnan(value) ? tr_cell_empty() : tr_cell_integer(at % width));
    tr_table_add(table, isnan(value) ? tr_cell_empty() : tr_cell_integer(at / width));
}

bool tr_run_stats(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_stats_accumulator all;
    if (!tr_gather_stats(device, job, TR_AXIS_DEFAULT, &all, error))
        return false;
    const tr_cell sum = tr_job_wide_sum_cell(job, all.sum);
    const double sd = tr_stats_sd(job, &all);
    if (sum.kind == TR_CELL_EMPTY || (all.count > 1 && isnan(sd)))
        tr_result_warn(result, "the sum or the sd is beyond a double's range, and is left empty");
    else if (sum.kind == TR_CELL_REAL && tr_job_is_whole(job))
        tr_result_warn(result, "the sum is beyond 2⁵³, and is rounded to 16 digits");
    tr_table *table = &result->table;
    tr_table_add_columns(table, TR_STATS_COLUMNS);
    tr_table_add(table, tr_cell_unsigned(all.count));
    tr_table_add(table, tr_cell_unsigned(all.skipped));
    tr_table_add(table, sum);
    tr_table_add(table, tr_job_wide_mean_cell(job, all.sum, all.count));
    tr_table_add(table, tr_cell_real(sd));
    add_extreme(table, tr_stats_min(job, &all), all.min_at, job->image->info.width);
    add_extreme(table, tr_stats_max(job, &all), all.max_at, job->image->info.width);
    return tr_table_ok(table, error);
}
