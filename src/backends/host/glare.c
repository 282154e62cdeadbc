/* Light weighed by solid angle, over many regions. A task takes one slice. */
#include "backends/host/internal.h"

#include "backends/glare.h"
#include "backends/slices.h"
#include "base/clock.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    SLICE_PIXELS = 1 << 16,
};

typedef struct {
    tr_host_reader reader;
    const tr_regions *regions;
    const tr_glare_settings *settings;
    const tr_slice *slices;
    tr_glare_accumulator *partials;
} weighing;

static void weigh_slice(void *context, uint32_t index, uint32_t thread)
{
    (void)thread;
    const weighing *work = context;
    const tr_slice *slice = &work->slices[index];
    tr_error unused;
    if (!tr_progress_check(work->reader.job->progress, &unused))
        return;
    const tr_pixel_run *runs = work->regions->items[slice->region].runs;
    work->partials[index] = work->reader.loops->weigh_slice(
        &work->reader.pixels, work->settings, slice,
        slice->width > 0 ? NULL : (const tr_slice_run *)runs + slice->first_run);
}

bool tr_host_glare(tr_device *device, const tr_job *job, const tr_regions *regions,
                   const tr_glare_settings *settings, tr_glare_accumulator *accumulators,
                   tr_error *error)
{
    weighing work = {.regions = regions, .settings = settings};
    const double began = tr_clock_ms();
    size_t count;
    tr_slice *slices = tr_slices_cut(regions, SLICE_PIXELS, &count, error);
    work.slices = slices;
    bool done =
        slices && tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
        (work.partials = tr_host_scratch((tr_host *)device, count * sizeof *work.partials, error));
    for (uint32_t i = 0; done && job->one_thread && i < count; i++)
        weigh_slice(&work, i, 0);
    if (done && !job->one_thread)
        tr_parallel_for((uint32_t)count, weigh_slice, &work);
    done = done && tr_progress_check(job->progress, error);
    if (done) {
        tr_accumulators_start(&tr_glare_accumulator_kind, accumulators, regions->count);
        tr_glare_merge_slices(slices, work.partials, count, accumulators);
        job->timing->bytes +=
            tr_slices_pixels(slices, count) * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
    }
    free(slices);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return done;
}
