/* Launches fold.cl for any reduction that keeps an accumulator. */
#include "backends/opencl/pass.h"

#include "base/memory.h"

#include <stdio.h>

enum {
    LEAST_PIXELS_PER_ITEM = 16, /* fewer do not pay for merging their accumulator */
    LEAST_PIXELS_PER_CPU_GROUP = 1 << 14,
    MOST_PIXELS_PER_GROUP = 1 << 20, /* so that a double holds their sum of 32-bit integers */
    MOST_COLUMN_BYTES = 64 << 20,
};

typedef struct {
    const tr_cl_fold *fold;
    tr_axis axis;
    uint8_t *accumulators;
} folding;

uint32_t tr_cl_accumulator_band_rows(const tr_cl_pass *pass, uint32_t count,
                                     size_t accumulator_size)
{
    const bool gpu = pass->device->gpu_shape;
    const uint64_t wanted =
        gpu ? tr_divide_up(2 * tr_cl_busy_groups(pass), tr_divide_up(count, pass->group))
            : tr_cl_busy_groups(pass) / 2;
    const uint64_t room = TR_MIN(MOST_COLUMN_BYTES, pass->device->base.info.max_buffer_bytes);
    const uint64_t bands = TR_MIN(wanted, TR_MAX(room / (count * accumulator_size), 1));
    return (uint32_t)TR_MAX(tr_divide_up(pass->strip.height, bands), LEAST_PIXELS_PER_ITEM);
}

bool tr_cl_merge_bands(const tr_cl_pass *pass, cl_mem accumulators, uint32_t count, uint32_t bands,
                       tr_error *error)
{
    const tr_cl_argument arguments[] = {
        TR_CL_VALUE(count), TR_CL_VALUE(bands), TR_CL_BUFFER(accumulators), {0}};
    return bands == 1 || tr_cl_launch(pass->device, pass->program, "fold_finish",
                                      tr_cl_share_groups(pass, count), arguments, error);
}

static uint32_t choose_band_rows(const tr_cl_pass *pass, const folding *work)
{
    const tr_strip *strip = &pass->strip;
    const bool gpu = pass->device->gpu_shape;
    if (work->axis == TR_AXIS_ROWS)
        return 1;
    if (work->axis == TR_AXIS_COLUMNS)
        return tr_cl_accumulator_band_rows(pass, strip->width, work->fold->kind->size);
    const uint32_t least = gpu ? LEAST_PIXELS_PER_ITEM * pass->group : LEAST_PIXELS_PER_CPU_GROUP;
    const uint32_t busy = tr_cl_busy_groups(pass);
    const uint32_t groups = !gpu ? busy : work->fold->light ? (busy + 1) / 2 : 2 * busy;
    const uint64_t rows =
        TR_MAX(tr_divide_up(strip->height, groups), tr_divide_up(least, strip->width));
    return (uint32_t)TR_MIN(rows, MOST_PIXELS_PER_GROUP / strip->width);
}

static bool fold_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const folding *work = context;
    const tr_cl_fold *fold = work->fold;
    tr_cl_device *device = pass->device;
    const bool by_columns = work->axis == TR_AXIS_COLUMNS;
    const uint32_t width = pass->strip.width, band_rows = choose_band_rows(pass, work);
    const uint32_t bands = (uint32_t)tr_divide_up(pass->strip.height, band_rows);
    const size_t size = fold->kind->size;
    cl_mem partials = tr_cl_scratch(device, 0, size * bands * (by_columns ? width : 1), error);
    if (!partials)
        return false;

    const tr_cl_argument arguments[] = {TR_CL_READER(pass),        fold->settings,
                                        TR_CL_BUFFER(fold->extra), TR_CL_VALUE(band_rows),
                                        TR_CL_BUFFER(partials),    {0}};
    const size_t tiles = by_columns && device->gpu_shape ? tr_divide_up(width, pass->group) : 1;
    if (!tr_cl_launch(device, pass->program, by_columns ? "fold_columns" : "fold_rows",
                      tiles * bands, arguments, error))
        return false;
    if (by_columns && !tr_cl_merge_bands(pass, partials, width, bands, error))
        return false;

    const uint32_t count = by_columns ? width : bands;
    const void *read = tr_cl_read(device, partials, count * size, error);
    if (!read)
        return false;
    const size_t first = work->axis == TR_AXIS_ROWS ? pass->strip.y - pass->job->region.y : 0;
    tr_accumulators_merge(fold->kind, work->accumulators + first * size, read, count,
                          work->axis == TR_AXIS_DEFAULT);
    return true;
}

bool tr_cl_run_fold(tr_device *device, const tr_job *job, const tr_cl_fold *fold, tr_axis axis,
                    void *accumulators, tr_error *error)
{
    tr_cl_spec spec = {.group = 256};
    size_t count = 0;
    for (; count < TR_COUNT(fold->cpu_files) && fold->cpu_files[count]; count++)
        spec.files[count] = fold->cpu_files[count];
    spec.files[count] = fold->file;
    spec.files[count + 1] = "fold.cl";
    snprintf(spec.options, sizeof spec.options, "%s", fold->options ? fold->options : "");
    folding work = {fold, axis, accumulators};
    tr_accumulators_start(fold->kind, accumulators, tr_accumulator_count(job, axis));
    tr_cl_pass pass;
    return tr_cl_pass_begin(&pass, device, job, &spec, error) &&
           tr_cl_pass_run(&pass, fold_strip, &work, error);
}
