#include "backends/opencl/pass.h"

#include <string.h>

typedef struct {
    double least, beyond;
    tr_mask *selected;
} selecting;

static bool select_in_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const selecting *work = context;
    const tr_strip *strip = &pass->strip;
    const uint32_t least_whole = tr_cl_whole_threshold(work->least);
    const uint32_t beyond_whole = tr_cl_whole_threshold(work->beyond);
    const uint32_t across = 2 * (uint32_t)work->selected->row_words;
    const size_t words = (size_t)across * strip->height, bytes = words * sizeof(uint32_t);
    cl_mem buffer = tr_cl_scratch(pass->device, 0, bytes, error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),        TR_CL_VALUE(work->least),
                                        TR_CL_VALUE(work->beyond), TR_CL_VALUE(least_whole),
                                        TR_CL_VALUE(beyond_whole), TR_CL_VALUE(across),
                                        TR_CL_BUFFER(buffer),      {0}};
    if (!buffer || !tr_cl_launch(pass->device, pass->program, "select_pixels",
                                 pass->device->gpu_shape ? tr_cl_share_groups(pass, words)
                                                         : tr_cl_value_groups(pass),
                                 arguments, error))
        return false;
    const void *read = tr_cl_read(pass->device, buffer, bytes, error);
    if (read)
        memcpy(tr_mask_word(work->selected, strip->x, strip->y), read, bytes);
    return read != NULL;
}

bool tr_cl_select(tr_device *device, const tr_job *job, double least, double beyond,
                  tr_mask *selected, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"cpu/ranges.h", "select.cl"}, .group = 256};
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    const uint64_t fitting =
        tr_cl_shape_band_bytes(pass.device) / (selected->row_words * sizeof *selected->words);
    pass.most_rows = (uint32_t)TR_MIN(pass.most_rows, TR_MAX(fitting, 1));
    selecting work = {least, beyond, selected};
    return tr_cl_pass_run(&pass, select_in_strip, &work, error);
}
