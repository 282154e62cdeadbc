/* Grows a spot on the device, reading back only the flag that says whether anything changed. */
#include "backends/opencl/pass.h"

#include "base/memory.h"

typedef struct {
    tr_spot_settings box;
    cl_mem labels, followed, changed;
} growing;

static bool begin_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const growing *work = context;
    const tr_cl_argument arguments[] = {
        TR_CL_READER(pass), TR_CL_VALUE(work->box), TR_CL_BUFFER(work->labels), {0}};
    const uint64_t area = (uint64_t)pass->strip.width * pass->strip.height;
    return tr_cl_launch(pass->device, pass->program, "spot_begin", tr_cl_share_groups(pass, area),
                        arguments, error) &&
           tr_cl_finish(pass->device, error);
}

static bool launch_over_box(const tr_cl_pass *pass, const growing *work, const char *kernel,
                            tr_error *error)
{
    const uint64_t area = tr_rect_area(pass->job->region);
    const uint64_t slice = tr_cl_pixels_per_launch(pass->device);
    for (uint64_t done = 0; done < area; done += slice) {
        const uint32_t first = (uint32_t)done, count = (uint32_t)TR_MIN(area - done, slice);
        const tr_cl_argument arguments[] = {TR_CL_VALUE(work->box),
                                            TR_CL_VALUE(first),
                                            TR_CL_VALUE(count),
                                            TR_CL_BUFFER(work->labels),
                                            TR_CL_BUFFER(work->followed),
                                            TR_CL_BUFFER(work->changed),
                                            {0}};
        if (!tr_cl_launch(pass->device, pass->program, kernel, tr_cl_share_groups(pass, count),
                          arguments, error))
            return false;
    }
    return true;
}

static bool grow(const tr_cl_pass *pass, const growing *work, tr_error *error)
{
    const uint32_t *changed;
    do {
        if (!tr_progress_check(pass->job->progress, error) ||
            !tr_cl_clear(pass->device, work->changed, sizeof *changed, error) ||
            !launch_over_box(pass, work, "spot_follow", error) ||
            !launch_over_box(pass, work, "spot_join", error))
            return false;
        changed = tr_cl_read(pass->device, work->changed, sizeof *changed, error);
    } while (changed && *changed);
    return changed != NULL;
}

static bool read_mask(const tr_cl_pass *pass, const growing *work, uint8_t *mask, tr_error *error)
{
    const uint64_t area = tr_rect_area(pass->job->region), words = tr_divide_up(area, 32);
    const tr_cl_argument arguments[] = {
        TR_CL_VALUE(work->box), TR_CL_BUFFER(work->labels), TR_CL_BUFFER(work->followed), {0}};
    if (!tr_cl_launch(pass->device, pass->program, "spot_mask", tr_cl_share_groups(pass, words),
                      arguments, error))
        return false;
    const uint32_t *bits = tr_cl_read(pass->device, work->labels, words * sizeof *bits, error);
    for (uint64_t at = 0; bits && at < area; at++)
        mask[at] = bits[at / 32] >> at % 32 & 1;
    return bits != NULL;
}

bool tr_cl_spot(tr_device *device, const tr_job *job, const tr_spot_settings *settings,
                tr_spot_accumulator *accumulator, uint8_t *mask, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"spot_grow.cl"}, .group = 256};
    tr_cl_device *cl = (tr_cl_device *)device;
    const uint64_t area = tr_rect_area(job->region), bytes = area * sizeof(uint32_t);
    if (area >= UINT32_MAX || bytes > device->info.max_buffer_bytes)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the spot is too large for the buffers of %s; use the host, or a region",
                       device->info.id);
    tr_cl_pass pass;
    growing work = {.box = *settings};
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error) ||
        !(work.labels = tr_cl_scratch(cl, 1, bytes, error)) ||
        !(work.followed = tr_cl_scratch(cl, 2, bytes, error)) ||
        !(work.changed = tr_cl_scratch(cl, 3, sizeof(uint32_t), error)) ||
        !tr_cl_pass_run(&pass, begin_strip, &work, error))
        return false;
    if (!grow(&pass, &work, error) || (mask && !read_mask(&pass, &work, mask, error))) {
        tr_cl_abandon(cl);
        return false;
    }
    const tr_cl_fold fold = {.kind = &tr_spot_accumulator_kind,
                             .file = "spot_measure.cl",
                             .settings = TR_CL_VALUE(*settings),
                             .extra = work.followed};
    return tr_cl_run_fold(device, job, &fold, TR_AXIS_DEFAULT, accumulator, error);
}
