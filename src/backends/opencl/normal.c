#include "backends/opencl/pass.h"

#include <stdio.h>

bool tr_cl_normal(tr_device *device, const tr_job *job, const tr_normal_settings *settings,
                  tr_axis axis, tr_normal_accumulator *accumulators, tr_error *error)
{
    const bool gentle = ((tr_cl_device *)device)->gpu_shape && tr_job_is_exact(job) &&
                        hypot(settings->slope_x, settings->slope_y) < 1e100;
    char options[64];
    snprintf(options, sizeof options, "-DAS_MAP=%d -DREBUILD_Z=%d -DGENTLE=%d",
             settings->as_map != 0, settings->rebuild_z != 0, gentle);
    const tr_cl_fold fold = {
        .kind = &tr_normal_accumulator_kind,
        .file = "normal.cl",
        .cpu_files = {"cpu/normals.h"},
        .options = options,
        .settings = TR_CL_VALUE(*settings),
    };
    return tr_cl_run_fold(device, job, &fold, axis, accumulators, error);
}
