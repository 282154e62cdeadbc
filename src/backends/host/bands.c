/* Cuts a region into bands of rows, and spreads them over the cores. */
#include "backends/host/internal.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
    LEAST_PIXELS_PER_BAND = 1 << 17, /* fewer are done before another thread has woken */
    PIXELS_PER_VISIT = 1 << 21,      /* between looks for cancellation */
    MOST_BAND_MEMORY = 256 << 20,
};

typedef struct {
    const tr_job *job;
    uint32_t bands;
    bool by_thread;
    tr_host_visit visit;
    void *context;
} banding;

uint32_t tr_host_band_count(const tr_job *job, size_t bytes_per_band)
{
    /* A few bands a thread even out the cores that other work slows down. */
    uint64_t bands = TR_MIN(4 * tr_thread_count(), job->region.height);
    bands = TR_MIN(bands, tr_rect_area(job->region) / LEAST_PIXELS_PER_BAND);
    bands = TR_MIN(bands, MOST_BAND_MEMORY / TR_MAX(bytes_per_band, 1));
    return job->one_thread ? 1 : (uint32_t)TR_MAX(bands, 1);
}

uint32_t tr_host_band_top(const tr_job *job, uint32_t band, uint32_t bands)
{
    return job->region.y + (uint32_t)((uint64_t)job->region.height * band / bands);
}

void tr_host_for_tasks(const tr_job *job, uint32_t count, tr_task task, void *context)
{
    if (tr_host_band_count(job, 0) > 1)
        tr_parallel_for(count, task, context);
    else
        for (uint32_t index = 0; index < count; index++)
            task(context, index, 0);
}

static void visit_band(void *context, uint32_t band, uint32_t thread)
{
    const banding *work = context;
    const tr_rect region = work->job->region;
    const uint32_t top = tr_host_band_top(work->job, band, work->bands);
    const uint32_t end = tr_host_band_top(work->job, band + 1, work->bands);
    const uint32_t rows = (uint32_t)tr_round_up(PIXELS_PER_VISIT / region.width, 8);
    tr_error unused;
    for (uint32_t y = top; y < end && tr_progress_check(work->job->progress, &unused); y += rows)
        work->visit(work->context, work->by_thread ? thread : band, y, TR_MIN(y + rows, end));
}

static bool run(banding work, tr_error *error)
{
    const tr_job *job = work.job;
    const double began = tr_clock_ms();
    tr_parallel_for(work.bands, visit_band, &work);
    job->timing->kernel_ms += tr_clock_ms() - began;
    job->timing->bytes += tr_job_bytes(job, job->region);
    return tr_progress_check(job->progress, error);
}

bool tr_host_for_bands(const tr_job *job, uint32_t bands, tr_host_visit visit, void *context,
                       tr_error *error)
{
    return run((banding){job, bands, false, visit, context}, error);
}

bool tr_host_for_bands_by_thread(const tr_job *job, uint32_t bands, tr_host_visit visit,
                                 void *context, tr_error *error)
{
    return run((banding){job, bands, true, visit, context}, error);
}
