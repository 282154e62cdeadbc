/* The spread of every column and row of grey integers, in the layout of the sums. */
#include "backends/opencl/tiles.h"

#include <stdio.h>

static bool spread_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    tr_spread *lines = context;
    tr_cl_device *device = pass->device;
    const tr_strip *strip = &pass->strip;
    const tr_sums_layout layout = tr_cl_lay_out_tiles(pass);
    const size_t sizes[] = {sizeof(tr_spread_part) * layout.bands * layout.stride,
                            sizeof(tr_spread_part) * layout.tiles * strip->height,
                            sizeof *lines * (strip->width + strip->height)};
    cl_mem buffers[TR_COUNT(sizes)];
    for (uint32_t slot = 0; slot < TR_COUNT(sizes); slot++)
        if (!(buffers[slot] = tr_cl_scratch(device, slot, sizes[slot], error)))
            return false;
    const tr_cl_argument parts[] = {TR_CL_READER(pass),
                                    TR_CL_VALUE(layout),
                                    TR_CL_BUFFER(buffers[0]),
                                    TR_CL_BUFFER(buffers[1]),
                                    {0}};
    const tr_cl_argument whole[] = {TR_CL_READER(pass),       TR_CL_VALUE(layout),
                                    TR_CL_BUFFER(buffers[0]), TR_CL_BUFFER(buffers[1]),
                                    TR_CL_BUFFER(buffers[2]), {0}};
    if (!tr_cl_launch(device, pass->program, "spread_partial", (size_t)layout.tiles * layout.bands,
                      parts, error) ||
        !tr_cl_launch(device, pass->program, "spread_finish",
                      tr_cl_share_groups(pass, layout.stride + strip->height), whole, error))
        return false;
    const tr_spread *read = tr_cl_read(device, buffers[2], sizes[2], error);
    const size_t rows_above = strip->y - (uint32_t)pass->job->region.y;
    for (size_t line = 0; read && line < strip->width + strip->height; line++)
        if (line < strip->width && rows_above > 0)
            tr_spread_merge(&lines[line], read[line]);
        else
            lines[line + rows_above] = read[line];
    return read != NULL;
}

/* The words are those that spread_gpu.cl leaves. */
static void merge_totals(void *context, const tr_cl_totals *got)
{
    tr_spread *lines = (tr_spread *)context + got->first_line;
    for (size_t line = 0; line < got->count; line++)
        tr_spread_merge(&lines[line],
                        (tr_spread){.sum = got->first[line],
                                    .squares = tr_cl_wide_total(got, 1, line),
                                    .max = got->first[3 * got->apart + line],
                                    .min = 0xFFFF - got->first[4 * got->apart + line]});
}

static bool spread_strip_directly(const tr_cl_pass *pass, void *lines, tr_error *error)
{
    return tr_cl_add_tiles(pass, 5, merge_totals, lines, error);
}

bool tr_cl_spread(tr_device *device, const tr_job *job, tr_spread *lines, tr_error *error)
{
    const bool gpu = ((tr_cl_device *)device)->gpu_shape;
    tr_cl_spec spec = {.files = {"cpu/summary.h", "cpu/spread.h", "spread.cl"}};
    if (gpu) {
        spec = (tr_cl_spec){.files = {"spread_gpu.cl", "tiles.cl"}, .group = 128};
        snprintf(spec.options, sizeof spec.options, "-DTILE_CHUNKS=%u", tr_cl_tile_chunks(job));
        for (size_t line = 0; line < job->region.width + job->region.height; line++)
            lines[line] = tr_spread_start();
    }
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.most_rows = TR_DIRECT_SPAN;
    return tr_cl_pass_run(&pass, gpu ? spread_strip_directly : spread_strip, lines, error);
}
