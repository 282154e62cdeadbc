#include "operations/accumulated.h"

#include "backends/accumulator.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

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

tr_region_accumulator *tr_gather_regions(tr_device *device, const tr_job *job,
                                         const tr_regions *regions, bool with_centroids,
                                         tr_error *error)
{
    tr_region_accumulator *all = tr_alloc(regions->count, sizeof *all, error);
    bool done = all && (tr_rect_is_empty(job->region) || regions->count == 0 ||
                        device->backend->regions(device, job, regions, with_centroids, all, error));
    for (uint32_t i = 0; done && i < regions->count; i++)
        done = all[i].stats.count + all[i].stats.skipped == regions->items[i].area ||
               tr_fail(error, TR_ERROR_DEVICE,
                       "%s gave a wrong answer: it did not read all of a region's pixels; choose "
                       "another device",
                       device->info.id);
    if (done)
        return all;
    free(all);
    return NULL;
}

double tr_stats_mean(const tr_job *job, const tr_stats_accumulator *stats)
{
    return tr_cell_number(tr_job_wide_mean_cell(job, stats->sum, stats->count));
}

double tr_stats_min(const tr_job *job, const tr_stats_accumulator *stats)
{
    return stats->count ? tr_scaled(job->scaling, stats->min / tr_job_divisor(job)) : NAN;
}

double tr_stats_max(const tr_job *job, const tr_stats_accumulator *stats)
{
    return stats->count ? tr_scaled(job->scaling, stats->max / tr_job_divisor(job)) : NAN;
}

double tr_stats_sd(const tr_job *job, const tr_stats_accumulator *stats)
{
    if (stats->count < 2 || !isfinite(stats->squares))
        return NAN;
    if (stats->min == stats->max)
        return 0;
    const long double count = (long double)stats->count, deviations = stats->deviations;
    const long double about_mean = stats->squares - deviations * deviations / count;
    /* Deviations below 1e-154 have no squares, and then 0 would be a wrong answer. */
    if (about_mean < 1e-290)
        return NAN;
    return tr_scaled_difference(job->scaling,
                                (double)(sqrtl(about_mean / (count - 1)) / tr_job_divisor(job)));
}

void tr_add_sum_cells(tr_table *table, const tr_job *job, const tr_stats_accumulator *stats)
{
    tr_table_add(table, tr_job_wide_sum_cell(job, stats->sum, stats->count));
    tr_table_add(table, tr_job_wide_mean_cell(job, stats->sum, stats->count));
    tr_table_add(table, tr_cell_unsigned(stats->count));
}

void tr_add_spread_cells(tr_table *table, const tr_job *job, const tr_stats_accumulator *stats)
{
    TR_ADD_NUMBERS(table, tr_stats_min(job, stats), tr_stats_max(job, stats),
                   tr_stats_sd(job, stats));
}
