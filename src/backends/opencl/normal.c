#include "backends/opencl/pass.h"

bool tr_cl_normal(tr_device *device, const tr_job *job, const tr_normal_settings *settings,
                  tr_axis axis, tr_normal_accumulator *accumulators, tr_error *error)
{
    const tr_cl_fold fold = {
        .kind = &tr_normal_accumulator_kind,
        .file = "normal.cl",
        .cpu_files = {"cpu/normals.h"},
        .options = !settings->as_map     ? "-DAS_MAP=0"
                   : settings->rebuild_z ? "-DAS_MAP=1 -DREBUILD_Z=1"
                                         : "-DAS_MAP=1 -DREBUILD_Z=0",
        .settings = TR_CL_VALUE(*settings),
    };
    return tr_cl_run_fold(device, job, &fold, axis, accumulators, error);
}
