#include "backends/opencl/pass.h"

bool tr_cl_stats(tr_device *device, const tr_job *job, tr_axis axis,
                 tr_stats_accumulator *accumulators, tr_error *error)
{
    const uint32_t no_settings = 0;
    const tr_cl_fold fold = {.kind = &tr_stats_accumulator_kind,
                             .file = "stats.cl",
                             .cpu_files = {"cpu/summary.h"},
                             .settings = TR_CL_VALUE(no_settings),
                             .light = tr_job_is_grey_integers(job) ||
                                      (tr_job_is_grey_floats(job) && device->info.has_fp64)};
    return tr_cl_run_fold(device, job, &fold, axis, accumulators, error);
}
