#include "backends/opencl/pass.h"

#include <float.h>

bool tr_cl_moments(tr_device *device, const tr_job *job, const tr_moments_settings *settings,
                   tr_moments_accumulator *accumulator, tr_error *error)
{
    const bool limited = ((tr_cl_device *)device)->gpu_shape &&
                         (settings->low > -DBL_MAX || settings->high < DBL_MAX);
    const tr_cl_fold fold = {.kind = &tr_moments_accumulator_kind,
                             .file = "moments.cl",
                             .cpu_files = {"cpu/hot_pixels.h", "cpu/weights.h"},
                             .options = limited ? "-DLIMITED=1" : "-DLIMITED=0",
                             .settings = TR_CL_VALUE(*settings)};
    return tr_cl_run_fold(device, job, &fold, TR_AXIS_DEFAULT, accumulator, error);
}
