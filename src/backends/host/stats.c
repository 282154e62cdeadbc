/* Count, sum, deviations and extremes. */
#include "backends/host/internal.h"

static void add_each(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                     uint32_t count, void *accumulators, bool each)
{
    (void)settings;
    (void)each;
    double values[TR_RUN];
    tr_host_read_values(reader, x, y, count, values);
    const uint32_t at = y * reader->job->image->info.width + x;
    for (uint32_t i = 0; i < count; i++)
        tr_stats_accumulator_add((tr_stats_accumulator *)accumulators + i, values[i], at + i);
}

bool tr_host_stats(tr_device *device, const tr_job *job, tr_axis axis,
                   tr_stats_accumulator *accumulators, tr_error *error)
{
    const tr_host_fold fold = {&tr_stats_accumulator_kind, add_each, NULL,
                               tr_host_best_loops()->stats_add_row};
    return tr_host_run_fold(device, job, &fold, axis, accumulators, error);
}
