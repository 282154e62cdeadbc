/* Column and row sums: partial sums by tile, then a small kernel that adds them. */
#include "compute/opencl/pass.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t tune(const char *name, uint32_t usual)
{
    return getenv(name) ? (uint32_t)atoi(getenv(name)) : usual;
}

enum {
    GPU_ROW_MULTIPLE = 16, /* of every STEP in sums_gpu.cl */
    GPU_MOST_ROWS = 256,   /* so that 8-bit column sums fit 16 bits */
    CPU_ROW_MULTIPLE = 4,
    CPU_LEAST_ROWS = 32,
    CPU_MOST_ROWS = 65536, /* so that 16-bit column sums fit 32 bits */
};

static tr_sums_layout lay_out(const tr_cl_pass *pass)
{
    const tr_piece *piece = &pass->piece;
    const bool gpu = pass->device->gpu_shape;
    const uint32_t chunk = gpu ? 16 / (uint32_t)tr_sample_size(pass->job->image->info.sample) : 16;
    tr_sums_layout layout = {.lead = gpu ? piece->x % (8 * chunk) : 0};
    layout.stride = (uint32_t)tr_round_up(layout.lead + piece->width, chunk);
    layout.tiles = (uint32_t)(gpu ? tr_divide_up(layout.stride, pass->group * chunk)
                                  : tr_divide_up(piece->width, TR_CPU_TILE));
    /* The tallest bands that still give every compute unit work: each costs a row of partials. */
    const uint32_t bands =
        TR_MAX(tr_cl_busy_groups(pass) * tune("T_BUSY", 8) / 8 / layout.tiles, 1);
    const uint64_t rows = tr_divide_up(piece->height, bands);
    layout.band_rows =
        (uint32_t)(gpu ? TR_MIN(tr_round_up(rows, GPU_ROW_MULTIPLE), tune("T_ROWS", GPU_MOST_ROWS))
                       : TR_MIN(tr_round_up(TR_MAX(rows, CPU_LEAST_ROWS), CPU_ROW_MULTIPLE),
                                CPU_MOST_ROWS));
    layout.bands = (uint32_t)tr_divide_up(piece->height, layout.band_rows);
    return layout;
}

static void add_piece(const tr_cl_pass *pass, const tr_total *totals, const tr_sums *sums)
{
    const tr_piece *piece = &pass->piece;
    const bool exact = tr_job_is_exact(pass->job);
    const uint32_t lines = piece->width + piece->height;
    const uint32_t rows_above = piece->y - (uint32_t)pass->job->region.y;
    const uint32_t *counts = (const uint32_t *)(totals + lines);
    for (uint32_t line = 0; line < lines; line++) {
        const uint32_t to = line < piece->width ? line : line + rows_above;
        tr_total_add(&sums->totals[to], totals[line], exact);
        sums->counts[to] += exact ? 0 : counts[line];
    }
}

static bool sum_piece(const tr_cl_pass *pass, void *sums, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_sums_layout layout = lay_out(pass);
    const size_t lines = pass->piece.width + pass->piece.height;
    const size_t columns = (size_t)layout.bands * layout.stride;
    const size_t rows = (size_t)layout.tiles * pass->piece.height;
    const size_t count_size = tr_job_is_exact(pass->job) ? 0 : sizeof(uint32_t);
    const size_t sizes[] = {columns * sizeof(tr_total), rows * sizeof(tr_total),
                            columns * count_size, rows * count_size,
                            lines * (sizeof(tr_total) + count_size)};
    cl_mem buffers[TR_COUNT(sizes)];
    for (uint32_t slot = 0; slot < TR_COUNT(sizes); slot++)
        if (!(buffers[slot] = tr_cl_scratch(device, slot, sizes[slot], error)))
            return false;

    tr_cl_argument arguments[] = {
        TR_CL_VIEW(pass),
        TR_CL_VALUE(layout),
        TR_CL_BUFFER(buffers[0]),
        TR_CL_BUFFER(buffers[1]),
        TR_CL_BUFFER(buffers[2]),
        TR_CL_BUFFER(buffers[3]),
        {0}, /* the totals, for the second kernel */
        {0},
    };
    if (!tr_cl_launch(device, pass->program, "sums_partial", (size_t)layout.tiles * layout.bands,
                      arguments, error))
        return false;
    arguments[TR_COUNT(arguments) - 2] = TR_CL_BUFFER(buffers[4]);
    if (!tr_cl_launch(device, pass->program, "sums_finish", tr_cl_share_groups(pass, lines),
                      arguments, error))
        return false;
    const tr_total *totals = tr_cl_read(device, buffers[4], sizes[4], error);
    if (totals)
        add_piece(pass, totals, sums);
    return totals != NULL;
}

bool tr_cl_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    const bool gpu = ((tr_cl_device *)device)->gpu_shape;
    tr_cl_recipe recipe = {.files = {"sums.cl", gpu ? "sums_gpu.cl" : "sums_cpu.cl"},
                           .group = tune("T_GROUP", 128)};
    if (getenv("T_OPT"))
        snprintf(recipe.options, sizeof recipe.options, "%s", getenv("T_OPT"));
    tr_cl_pass pass;
    return tr_cl_pass_begin(&pass, device, job, &recipe, error) &&
           tr_cl_pass_run(&pass, sum_piece, (void *)sums, error);
}
