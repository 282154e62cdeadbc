#include "backends/opencl/pass.h"

static bool read_strip(const tr_cl_pass *pass, void *checksum, tr_error *error)
{
    const uint32_t groups = (pass->device->gpu_shape ? 2 : 1) * tr_cl_busy_groups(pass);
    cl_mem buffer = tr_cl_scratch(pass->device, 0, groups * sizeof(uint32_t), error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass), TR_CL_BUFFER(buffer), {0}};
    if (!buffer || !tr_cl_launch(pass->device, pass->program, "read_all", groups, arguments, error))
        return false;
    const uint32_t *sums = tr_cl_read(pass->device, buffer, groups * sizeof *sums, error);
    for (uint32_t group = 0; sums && group < groups; group++)
        *(uint32_t *)checksum += sums[group];
    return sums != NULL;
}

bool tr_cl_read_all(tr_device *device, const tr_job *job, uint32_t *checksum, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"cpu/reading.h", "ceiling.cl"}, .group = 256};
    tr_cl_pass pass;
    *checksum = 0;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.most_rows = job->region.height;
    return tr_cl_pass_run(&pass, read_strip, checksum, error);
}
