/* Weighted moments. */
#include "backends/host/internal.h"

bool tr_host_moments(tr_device *device, const tr_job *job, const tr_moments_settings *settings,
                     tr_moments_accumulator *accumulator, tr_error *error)
{
    const tr_host_fold fold = {&tr_moments_accumulator_kind, NULL, settings,
                               tr_host_best_loops()->moments_add_row};
    return tr_host_run_fold(device, job, &fold, TR_AXIS_DEFAULT, accumulator, error);
}
