#include "backends/opencl/pass.h"

#include "base/memory.h"

typedef struct {
    const tr_rings *rings;
    tr_stats_accumulator *accumulators;
} ringing;

static bool ring_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const ringing *work = context;
    tr_cl_device *device = pass->device;
    const uint32_t count = work->rings->count;
    const uint32_t band_rows = tr_cl_accumulator_band_rows(pass, count, sizeof *work->accumulators);
    const uint32_t bands = (uint32_t)tr_divide_up(pass->strip.height, band_rows);
    cl_mem buffer = tr_cl_scratch(device, 0, sizeof *work->accumulators * count * bands, error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_VALUE(*work->rings),
                                        TR_CL_VALUE(band_rows),
                                        TR_CL_BUFFER(buffer),
                                        {0}};
    const size_t tiles = device->gpu_shape ? tr_divide_up(count, pass->group) : 1;
    if (!buffer ||
        !tr_cl_launch(device, pass->program, "accumulator_rings", tiles * bands, arguments,
                      error) ||
        !tr_cl_merge_bands(pass, buffer, count, bands, error))
        return false;
    const void *read = tr_cl_read(device, buffer, count * sizeof *work->accumulators, error);
    if (read)
        tr_accumulators_merge(&tr_stats_accumulator_kind, work->accumulators, read, count, false);
    return read != NULL;
}

bool tr_cl_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                  tr_stats_accumulator *accumulators, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"stats.cl", "fold.cl", "radial.cl"}, .group = 128};
    ringing work = {rings, accumulators};
    tr_cl_pass pass;
    return tr_cl_pass_begin(&pass, device, job, &spec, error) &&
           tr_cl_pass_run(&pass, ring_strip, &work, error);
}
