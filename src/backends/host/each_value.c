#include "backends/host/host.h"

#include "backends/host/internal.h"
#include "base/clock.h"
#include "base/parallel.h"

#include <math.h>

#define MOST_TASKS 64
#define LEAST_TASK_PIXELS (UINT64_C(1) << 17)

typedef struct {
    tr_host_reader reader;
    const tr_region *region;
    tr_take_values *take;
    void *context;
    /* Where each task starts, in the region's runs and in its pixels. */
    size_t first_run[MOST_TASKS + 1];
    uint64_t first_pixel[MOST_TASKS + 1];
} walk;

TR_VECTORISED static void finish_values(const tr_job *job, uint32_t count, double *values)
{
    const double divisor = tr_job_divisor(job);
    const tr_scaling scaling = job->scaling;
    if (divisor != 1)
        for (uint32_t i = 0; i < count; i++)
            values[i] /= divisor;
    if (tr_job_is_exact(job) && !tr_scaling_is_set(scaling))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const double value = tr_scaled(scaling, values[i]);
        values[i] = isfinite(value) ? value : NAN;
    }
}

static void walk_runs(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const walk *work = context;
    uint64_t index = work->first_pixel[task];
    double values[TR_RUN];
    for (size_t i = work->first_run[task]; i < work->first_run[task + 1]; i++) {
        const tr_pixel_run run = tr_region_run(work->region, i);
        for (uint32_t done = 0; done < run.length; done += TR_RUN) {
            const tr_pixel_run part = {run.x + done, run.y, TR_MIN(run.length - done, TR_RUN)};
            tr_host_read_values(&work->reader, part.x, part.y, part.length, values);
            finish_values(work->reader.job, part.length, values);
            work->take(work->context, index, part, values);
            index += part.length;
        }
    }
}

bool tr_host_each_value(tr_device *host, const tr_job *job, const tr_region *region,
                        tr_take_values *take, void *context, tr_error *error)
{
    const double began = tr_clock_ms();
    walk work = {.region = region, .take = take, .context = context};
    if (!tr_host_reader_open((tr_host *)host, job, &work.reader, error))
        return false;
    const uint64_t share = TR_MAX(region->area / MOST_TASKS + 1, LEAST_TASK_PIXELS);
    uint32_t tasks = 0;
    uint64_t pixels = 0;
    for (size_t i = 0, runs = tr_region_run_count(region); i < runs; i++) {
        pixels += tr_region_run(region, i).length;
        if (pixels - work.first_pixel[tasks] >= share || i + 1 == runs) {
            work.first_run[++tasks] = i + 1;
            work.first_pixel[tasks] = pixels;
        }
    }
    tr_parallel_for(tasks, walk_runs, &work);
    job->timing->kernel_ms += tr_clock_ms() - began;
    job->timing->bytes += region->area * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
    return true;
}
