/* Statistics of many regions. A task takes some slices. */
#include "backends/host/internal.h"

#include "backends/slices.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    SLICE_PIXELS = 1 << 16,
    PIXELS_PER_TASK = 1 << 17, /* fewer are done before another thread has woken */
};

typedef struct {
    tr_host_reader reader;
    const tr_regions *regions;
    bool with_centroids;
    const tr_slice *slices;
    size_t slice_count;
    uint32_t tasks;
    tr_region_accumulator *partials;
} measuring;

static tr_region_accumulator measure_slice(const measuring *work, const tr_slice *slice)
{
    const tr_pixel_run *runs = work->regions->items[slice->region].runs;
    _Static_assert(sizeof(tr_slice_run) == sizeof *runs, "a slice's runs are the region's own");
    return work->reader.loops->measure_slice(
        &work->reader.pixels, slice, runs ? (const tr_slice_run *)(runs + slice->first_run) : NULL,
        work->with_centroids);
}

static void measure_slices(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const measuring *work = context;
    const size_t end = work->slice_count * (task + 1) / work->tasks;
    tr_error unused;
    for (size_t i = work->slice_count * task / work->tasks;
         i < end && tr_progress_check(work->reader.job->progress, &unused); i++)
        work->partials[i] = measure_slice(work, &work->slices[i]);
}

bool tr_host_regions(tr_device *device, const tr_job *job, const tr_regions *regions,
                     bool with_centroids, tr_region_accumulator *accumulators, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    measuring work = {.regions = regions, .with_centroids = with_centroids};
    if (regions->count == 0)
        return true;
    if (!tr_host_reader_open(host, job, &work.reader, error))
        return false;
    const double began = tr_clock_ms();
    tr_slice *slices = tr_slices_cut(regions, SLICE_PIXELS, &work.slice_count, error);
    work.slices = slices;
    work.partials =
        slices ? tr_host_scratch(host, work.slice_count * sizeof *work.partials, error) : NULL;
    bool done = work.partials != NULL;
    if (done) {
        const uint64_t pixels = tr_slices_pixels(slices, work.slice_count);
        const uint64_t tasks = TR_MIN(pixels / PIXELS_PER_TASK + 1, 32 * tr_thread_count());
        work.tasks = job->one_thread ? 1 : (uint32_t)tasks;
        tr_parallel_for(work.tasks, measure_slices, &work);
        job->timing->bytes += pixels * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
        done = tr_progress_check(job->progress, error);
    }
    if (done)
        tr_slices_merge(job, slices, work.partials, work.slice_count, true, accumulators);
    free(slices);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return done;
}
