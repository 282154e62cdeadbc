/* Statistics of many regions. A task takes some slices, and gathers each one's runs end to end, so
 * that short runs fill the same vector loops as long rows do. */
#include "backends/host/internal.h"

#include "backends/slices.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SLICE_PIXELS = 1 << 16,
    PIXELS_PER_TASK = 1 << 17, /* fewer are done before another thread has woken */
    RUNS_AHEAD = 6,
    BYTES_AHEAD = 512,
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

/* Values from runs, or from parts of runs, in reading order. */
typedef struct {
    double values[TR_RUN];
    tr_pixel_run runs[TR_RUN];
    uint32_t value_count, run_count;
} gathered;

static uint32_t place_in_image(const gathered *batch, uint32_t image_width, uint32_t index)
{
    if (index == UINT32_MAX)
        return index;
    const tr_pixel_run *run = batch->runs;
    for (; index >= run->length; run++)
        index -= run->length;
    return run->y * image_width + run->x + index;
}

TR_VECTORISED static void add_centroid(const gathered *batch, const tr_slice *slice,
                                       tr_region_accumulator *accumulator)
{
    double by_x[TR_RUN], by_y[TR_RUN];
    size_t at = 0;
    for (const tr_pixel_run *run = batch->runs; run < batch->runs + batch->run_count;
         at += run++->length) {
        const int32_t x = (int32_t)(run->x - slice->left), length = (int32_t)run->length;
        const double y = run->y - slice->top, *values = batch->values + at;
        for (int32_t i = 0; i < length; i++) {
            const double weight = fabs(values[i]) <= DBL_MAX ? values[i] : 0;
            by_x[at + i] = weight * (x + i);
            by_y[at + i] = weight * y;
        }
    }
    accumulator->sum_x += tr_host_add_up(by_x, (uint32_t)at);
    accumulator->sum_y += tr_host_add_up(by_y, (uint32_t)at);
}

static void add_batch(const measuring *work, const tr_slice *slice, gathered *batch,
                      tr_region_accumulator *accumulator)
{
    if (work->with_centroids)
        add_centroid(batch, slice, accumulator);
    const uint32_t width = work->reader.job->image->info.width;
    tr_stats_accumulator stats =
        tr_host_summarise(batch->values, batch->value_count, &accumulator->stats);
    stats.min_at = place_in_image(batch, width, stats.min_at);
    stats.max_at = place_in_image(batch, width, stats.max_at);
    tr_stats_accumulator_merge(&accumulator->stats, stats);
    batch->value_count = batch->run_count = 0;
}

/* The hardware cannot foresee a jump to another row. */
static void read_ahead(const tr_image *image, tr_pixel_run run)
{
    const size_t pixel_bytes = image->info.channels * tr_sample_size(image->info.sample);
    const uint8_t *first = (const uint8_t *)tr_image_row(image, run.y) + run.x * pixel_bytes;
    const size_t bytes = TR_MIN(run.length * pixel_bytes, BYTES_AHEAD);
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch(first + at, 0, 3);
    __builtin_prefetch(first + bytes - 1, 0, 3);
}

static tr_region_accumulator measure_slice(const measuring *work, const tr_slice *slice)
{
    const tr_region *region = &work->regions->items[slice->region];
    const uint32_t end = slice->first_run + slice->run_count;
    tr_region_accumulator accumulator = {0};
    gathered batch;
    batch.value_count = batch.run_count = 0;
    for (uint32_t index = slice->first_run; index < end; index++) {
        if (index + RUNS_AHEAD < end)
            read_ahead(work->reader.job->image, tr_region_run(region, index + RUNS_AHEAD));
        for (tr_pixel_run rest = tr_region_run(region, index); rest.length > 0;) {
            const uint32_t count = TR_MIN(rest.length, TR_RUN - batch.value_count);
            tr_host_read_values(&work->reader, rest.x, rest.y, count,
                                batch.values + batch.value_count);
            batch.runs[batch.run_count++] = (tr_pixel_run){rest.x, rest.y, count};
            batch.value_count += count;
            rest = (tr_pixel_run){rest.x + count, rest.y, rest.length - count};
            if (batch.value_count == TR_RUN)
                add_batch(work, slice, &batch, &accumulator);
        }
    }
    if (batch.value_count > 0)
        add_batch(work, slice, &batch, &accumulator);
    return accumulator;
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
