#include "backends/opencl/pass.h"

#include "base/memory.h"

typedef struct {
    const tr_line_settings *line;
    cl_mem centres;
    tr_stats_accumulator *accumulators;
} sampling;

static bool sample_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const sampling *work = context;
    const tr_line_settings *line = work->line;
    tr_cl_device *device = pass->device;
    const uint64_t most = tr_divide_up(tr_cl_pixels_per_launch(device) / 4, line->width);
    for (uint32_t first = 0, count; first < line->steps; first += count) {
        count = (uint32_t)TR_MIN(line->steps - first, most);
        cl_mem buffer = tr_cl_scratch(device, 0, count * sizeof *work->accumulators, error);
        const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                            TR_CL_VALUE(*line),
                                            TR_CL_VALUE(first),
                                            TR_CL_VALUE(count),
                                            TR_CL_BUFFER(work->centres),
                                            TR_CL_BUFFER(buffer),
                                            {0}};
        const size_t groups =
            tr_cl_share_groups(pass, (uint64_t)count * (device->gpu_shape ? 1 : line->width));
        if (!buffer ||
            !tr_cl_launch(device, pass->program, "sample_line", groups, arguments, error))
            return false;
        const void *read = tr_cl_read(device, buffer, count * sizeof *work->accumulators, error);
        if (!read)
            return false;
        tr_accumulators_merge(&tr_stats_accumulator_kind, work->accumulators + first, read, count,
                              false);
    }
    return true;
}

bool tr_cl_line(tr_device *device, const tr_job *job, const tr_line_settings *line,
                const double *centres, tr_stats_accumulator *accumulators, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"line.cl"}, .group = 64};
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    const size_t bytes = 2 * sizeof *centres * line->steps;
    sampling work = {line, tr_cl_scratch(pass.device, 1, bytes, error), accumulators};
    return work.centres && tr_cl_write(pass.device, work.centres, centres, bytes, error) &&
           tr_cl_pass_run(&pass, sample_strip, &work, error);
}
