/* Each strip gets only the steps that reach into it, a batch at a time. */
#include "backends/opencl/pass.h"

#include "backends/line_steps.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    MOST_STEPS = 1 << 15, /* in a batch */
};

typedef struct {
    const tr_line_settings *line;
    const double *centres;
    tr_stats_accumulator *accumulators;
    uint32_t capacity;
    tr_line_step *steps; /* the batch */
    uint32_t *indices;   /* of those steps in the line */
} sampling;

static bool sample_batch(const tr_cl_pass *pass, const sampling *work, uint32_t count,
                         uint64_t points, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const size_t step_bytes = count * sizeof *work->steps,
                 bytes = count * sizeof *work->accumulators;
    cl_mem buffer = tr_cl_scratch(device, 0, bytes, error);
    cl_mem steps = buffer ? tr_cl_scratch(device, 1, step_bytes, error) : NULL;
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),   TR_CL_VALUE(*work->line),
                                        TR_CL_VALUE(count),   TR_CL_BUFFER(steps),
                                        TR_CL_BUFFER(buffer), {0}};
    const size_t groups = tr_cl_share_groups(pass, device->gpu_shape ? count : points);
    if (!steps || !tr_progress_check(pass->job->progress, error) ||
        !tr_cl_write(device, steps, work->steps, step_bytes, error) ||
        !tr_cl_launch(device, pass->program, "sample_line", groups, arguments, error))
        return false;
    const tr_stats_accumulator *read = tr_cl_read(device, buffer, bytes, error);
    for (uint32_t i = 0; read && i < count; i++)
        tr_stats_accumulator_merge(&work->accumulators[work->indices[i]], read[i]);
    return read != NULL;
}

static bool sample_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const sampling *work = context;
    const tr_strip *strip = &pass->strip;
    const tr_rect area = {(int32_t)strip->x, (int32_t)strip->y, strip->width, strip->height};
    /* A point reads four pixels. */
    const uint64_t most_points = tr_cl_pixels_per_brief_launch(pass->device) / 4;
    for (uint32_t index = 0; index < work->line->steps;) {
        uint32_t count = 0;
        uint64_t points = 0;
        for (; index < work->line->steps && count < work->capacity && points < most_points;
             index++) {
            const tr_line_step step = tr_line_step_near(work->line, work->centres, index, area);
            work->steps[count] = step;
            work->indices[count] = index;
            count += step.end > step.first;
            points += step.end - step.first;
        }
        if (count > 0 && !sample_batch(pass, work, count, points, error))
            return false;
    }
    return true;
}

bool tr_cl_line(tr_device *device, const tr_job *job, const tr_line_settings *line,
                const double *centres, tr_stats_accumulator *accumulators, tr_error *error)
{
    static const tr_cl_spec spec = {.files = {"line.cl"}, .group = 64};
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.limits_own_launches = true;
    const uint64_t fitting = TR_MAX(device->info.max_buffer_bytes / sizeof *accumulators, 1);
    sampling work = {.line = line,
                     .centres = centres,
                     .accumulators = accumulators,
                     .capacity = (uint32_t)TR_MIN(TR_MIN(line->steps, MOST_STEPS), fitting)};
    work.steps = tr_alloc(work.capacity, sizeof *work.steps, error);
    work.indices = tr_alloc(work.capacity, sizeof *work.indices, error);
    const bool done =
        work.steps && work.indices && tr_cl_pass_run(&pass, sample_strip, &work, error);
    free(work.steps);
    free(work.indices);
    return done;
}
