/* Light weighed by solid angle, over the same bands of slices as the statistics of many regions. */
#include "backends/opencl/pass.h"

#include "backends/glare.h"

#include <stdio.h>

typedef struct {
    tr_cl_resident *list;
    const tr_glare_settings *settings;
    tr_glare_accumulator *accumulators;
} weighing;

static bool weigh_band(const tr_cl_pass *pass, const weighing *work, uint32_t band, tr_error *error)
{
    const tr_slice *slices = work->list->bands[band].rows.bytes;
    /* The first slice's runs follow the last slice. */
    const size_t count = slices[0].runs_at * sizeof(uint32_t) / sizeof *slices;
    const size_t bytes = count * sizeof(tr_glare_accumulator);
    cl_mem list = tr_cl_resident_band(pass->device, work->list, band, pass->job->progress, error);
    cl_mem sums = list ? tr_cl_scratch(pass->device, 0, bytes, error) : NULL;
    const uint32_t beyond_whole = tr_cl_whole_threshold(work->settings->beyond);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),        TR_CL_VALUE(*work->settings),
                                        TR_CL_VALUE(beyond_whole), TR_CL_BUFFER(list),
                                        TR_CL_BUFFER(sums),        {0}};
    const tr_glare_accumulator *partials =
        sums && tr_cl_launch(pass->device, pass->program, "weigh_slices", count, arguments, error)
            ? tr_cl_read(pass->device, sums, bytes, error)
            : NULL;
    if (partials)
        tr_glare_merge_slices(slices, partials, count, work->accumulators);
    return partials != NULL;
}

static bool weigh_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const weighing *work = context;
    bool done = true;
    for (uint32_t band = 0; done && band < work->list->band_count; band++)
        done = tr_progress_check(pass->job->progress, error) && weigh_band(pass, work, band, error);
    return done;
}

bool tr_cl_glare(tr_device *device, const tr_job *job, const tr_regions *regions,
                 const tr_glare_settings *settings, tr_glare_accumulator *accumulators,
                 tr_error *error)
{
    tr_cl_spec spec = {
        .files = {"projection.h", "shared_glare.h", "cpu/light.h", "slices.cl", "glare.cl"},
        .group = 128};
    snprintf(spec.options, sizeof spec.options, "-DPROJECTION=%u", settings->projection);
    tr_accumulators_start(&tr_glare_accumulator_kind, accumulators, regions->count);
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.limits_own_launches = true;
    /* Only the list's count of references changes. */
    weighing work = {
        tr_cl_resident_use(pass.device, &tr_cl_regions_kind, (tr_regions *)regions, error),
        settings, accumulators};
    uint64_t bytes = job->timing->bytes;
    if (!work.list || !tr_cl_pass_run(&pass, weigh_strip, &work, error))
        return false;
    for (uint32_t i = 0; i < regions->count; i++)
        bytes += regions->items[i].area * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
    job->timing->bytes = bytes;
    return true;
}
