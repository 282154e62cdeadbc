#include "backends/opencl/pass.h"

typedef struct {
    double least;
    uint32_t least_whole;
    bool found;
} seeking;

static bool seek_in_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    seeking *work = context;
    if (work->found)
        return true;
    tr_cl_device *device = pass->device;
    cl_mem flag = tr_cl_scratch(device, 0, sizeof(uint32_t), error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_VALUE(work->least),
                                        TR_CL_VALUE(work->least_whole),
                                        TR_CL_BUFFER(flag),
                                        {0}};
    if (!flag || !tr_cl_clear(device, flag, sizeof(uint32_t), error) ||
        !tr_cl_launch(device, pass->program, "find_any", tr_cl_value_groups(pass), arguments,
                      error))
        return false;
    const uint32_t *set = tr_cl_read(device, flag, sizeof *set, error);
    work->found = set && *set;
    return set != NULL;
}

bool tr_cl_any(tr_device *device, const tr_job *job, double least, bool *found, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"cpu/ranges.h", "any.cl"}, .group = 256};
    seeking work = {least, tr_cl_whole_threshold(least), false};
    tr_cl_pass pass;
    const bool done = tr_cl_pass_begin(&pass, device, job, &spec, error) &&
                      tr_cl_pass_run(&pass, seek_in_strip, &work, error);
    *found = work.found;
    return done;
}
