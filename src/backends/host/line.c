/* Reads the image along a line, bilinearly. */
#include "backends/host/internal.h"

#include "backends/line_steps.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
    POINTS_PER_TASK = 1 << 14,
};

typedef struct {
    const tr_job *job;
    const tr_line_settings *line;
    const double *centres;
    tr_stats_accumulator *accumulators;
    uint32_t steps_per_task;
} sampling;

/* A neighbour without weight is not read: it may be NaN, or beyond the edge. */
static double along_row(const tr_job *job, const tr_line_point *point, uint32_t y)
{
    const double left = tr_job_value(job, point->x, y);
    if (point->right == 0)
        return left;
    return left * (1 - point->right) + tr_job_value(job, point->x + 1, y) * point->right;
}

static void sample_step(const sampling *work, uint32_t index)
{
    const tr_line_step step =
        tr_line_step_near(work->line, work->centres, index, work->job->region);
    for (uint32_t across = step.first; across < step.end; across++) {
        tr_line_point point;
        if (!tr_line_locate(work->line, &step, across, &point))
            continue;
        double number = along_row(work->job, &point, point.y);
        if (point.down != 0)
            number =
                number * (1 - point.down) + along_row(work->job, &point, point.y + 1) * point.down;
        tr_stats_accumulator_add(&work->accumulators[index], number, 0);
    }
}

static void sample_steps(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const sampling *work = context;
    const uint32_t first = task * work->steps_per_task;
    const uint32_t end = TR_MIN(first + work->steps_per_task, work->line->steps);
    tr_error unused;
    for (uint32_t step = first; step < end && tr_progress_check(work->job->progress, &unused);
         step++)
        sample_step(work, step);
}

bool tr_host_line(tr_device *device, const tr_job *job, const tr_line_settings *line,
                  const double *centres, tr_stats_accumulator *accumulators, tr_error *error)
{
    (void)device;
    sampling work = {job, line, centres, accumulators,
                     (uint32_t)tr_divide_up(POINTS_PER_TASK, line->width)};
    const double began = tr_clock_ms();
    tr_parallel_for((uint32_t)tr_divide_up(line->steps, work.steps_per_task), sample_steps, &work);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return tr_progress_check(job->progress, error);
}
