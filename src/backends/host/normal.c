/* The sum of unit normals. */
#include "backends/host/internal.h"

static void add_each(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                     uint32_t count, void *accumulators, bool each)
{
    (void)each;
    reader->loops->normal_add_each(accumulators, &reader->pixels, settings, x, y, count);
}

bool tr_host_normal(tr_device *device, const tr_job *job, const tr_normal_settings *settings,
                    tr_axis axis, tr_normal_accumulator *accumulators, tr_error *error)
{
    const tr_host_fold fold = {&tr_normal_accumulator_kind, add_each, settings,
                               tr_host_best_loops()->normal_add_row};
    return tr_host_run_fold(device, job, &fold, axis, accumulators, error);
}
