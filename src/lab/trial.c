/* Checks one variant, then times it. */
#include "lab/variant.h"

#include "base/clock.h"
#include "base/memory.h"
#include "numerics/order.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_BUDGETED_RUNS = 1000,
    LEAST_RUNS = 5,
    WARM_UP_MS = 2,
    LONG_RUN_MS = 20,
    SINGLE_SIZE_BUDGETS = 8, /* one size can afford to be timed for longer than a sweep's many */
    PATIENCE = 6,            /* in budgets: after this, even fewer than LEAST_RUNS will do */
};

typedef enum {
    KERNEL,
    WALL,
    UPLOAD,
    DOWNLOAD,
    PHASE_COUNT,
} phase;

/* The time of each phase in each run. */
typedef struct {
    double *ms[PHASE_COUNT];
    uint32_t count;
} timings;

static bool run_once(tr_lab_trial *trial, tr_error *error)
{
    const tr_lab_variant *variant = trial->variant;
    tr_result_unref(trial->result);
    trial->result = NULL;
    if (!tr_progress_check(trial->progress, error) ||
        (variant->reset && !variant->reset(trial, error)))
        return false;
    trial->timing = (tr_timing){0};
    const double began = tr_clock_ms();
    const bool done = variant->run(trial, error);
    trial->timing.wall_ms = tr_clock_ms() - began;
    return done;
}

static bool check(tr_lab_trial *trial, tr_error *error)
{
    if (trial->variant->check(trial, error))
        return true;
    if (error->kind == TR_ERROR_INPUT)
        trial->point->status = TR_LAB_WRONG;
    return false;
}

/* The first run pays for compiling and for cold memory, so it is checked and never timed. */
static bool set_up(tr_lab_trial *trial, tr_error *error)
{
    const tr_lab_variant *variant = trial->variant;
    if (trial->device->info.kind != TR_DEVICE_HOST) {
        trial->bench = tr_workbench_open(trial->device, &trial->timing, error);
        if (!trial->bench)
            return false;
    } else if (!variant->runs_on_host) {
        return tr_fail(error, TR_ERROR_INPUT, "it needs an OpenCL device");
    }
    if (variant->prepare && !variant->prepare(trial, error))
        return false;
    const double prepared_ms = trial->timing.build_ms + trial->timing.start_ms;
    if (!run_once(trial, error))
        return false;
    trial->point->setup_ms = prepared_ms + trial->timing.build_ms + trial->timing.start_ms;
    return check(trial, error);
}

/* The device has sat idle during the check. A long run wakes it by itself. */
static bool warm_up(tr_lab_trial *trial, tr_error *error)
{
    const double began = tr_clock_ms();
    while (trial->timing.kernel_ms < LONG_RUN_MS && tr_clock_ms() - began < WARM_UP_MS)
        if (!run_once(trial, error))
            return false;
    return true;
}

static bool wants_more(const tr_lab_plan *plan, uint32_t runs, double elapsed_ms)
{
    if (plan->iterations > 0)
        return runs < plan->iterations;
    const bool sweeping = !plan->image && plan->size.width == 0;
    const double budget_ms = plan->experiment->budget_ms * (sweeping ? 1 : SINGLE_SIZE_BUDGETS);
    return runs == 0 || (runs < MOST_BUDGETED_RUNS &&
                         elapsed_ms < budget_ms * (runs < LEAST_RUNS ? PATIENCE : 1));
}

static bool time_runs(tr_lab_trial *trial, const tr_lab_plan *plan, timings *runs, tr_error *error)
{
    const double began = tr_clock_ms(), repeats = TR_MAX(trial->repeats, 1);
    for (; wants_more(plan, runs->count, tr_clock_ms() - began); runs->count++) {
        if (!run_once(trial, error))
            return false;
        runs->ms[KERNEL][runs->count] = trial->timing.kernel_ms / repeats;
        runs->ms[WALL][runs->count] = trial->timing.wall_ms / repeats;
        runs->ms[UPLOAD][runs->count] = trial->timing.upload_ms / repeats;
        runs->ms[DOWNLOAD][runs->count] = trial->timing.readback_ms / repeats;
    }
    return true;
}

static double quantile(const timings *sorted, phase which, double share)
{
    const double *ms = sorted->ms[which], position = share * (sorted->count - 1);
    const uint32_t below = (uint32_t)position, above = TR_MIN(below + 1, sorted->count - 1);
    return ms[below] + (position - below) * (ms[above] - ms[below]);
}

static void summarise(const tr_lab_trial *trial, const tr_lab_plan *plan, const timings *runs)
{
    for (phase which = 0; which < PHASE_COUNT; which++)
        tr_sort_rising(runs->ms[which], runs->count);
    const bool by_wall = plan->experiment->by_wall_clock && !trial->variant->by_kernel_time;
    const phase headline = by_wall ? WALL : KERNEL;
    tr_lab_point *point = trial->point;
    point->iterations = runs->count;
    point->median_ms = quantile(runs, headline, 0.5);
    point->q1_ms = quantile(runs, headline, 0.25);
    point->q3_ms = quantile(runs, headline, 0.75);
    point->kernel_ms = quantile(runs, KERNEL, 0.5);
    point->wall_ms = quantile(runs, WALL, 0.5);
    point->download_ms = quantile(runs, DOWNLOAD, 0.5);
    /* A variant that keeps its input resident may have timed the upload while it prepared. */
    if (isnan(point->upload_ms))
        point->upload_ms = quantile(runs, UPLOAD, 0.5);
    /* Corrected values also read both frames, or an offset and a gain for each pixel. */
    const size_t frame_bytes = trial->device->frame_bytes;
    const uint64_t plane = trial->variant->input != TR_LAB_FRAMED ? 0
                           : frame_bytes > 0                      ? frame_bytes
                                                                  : 2 * sizeof(double);
    point->gb_per_s =
        (double)(tr_lab_bytes(trial) + plane * tr_lab_pixels(trial)) / point->median_ms / 1e6;
}

/* The last run is checked as the first was, since a race may go wrong only now and then. */
static bool time_and_check(tr_lab_trial *trial, const tr_lab_plan *plan, tr_error *error)
{
    const size_t room = plan->iterations > 0 ? plan->iterations : MOST_BUDGETED_RUNS;
    double *all = tr_alloc(room * PHASE_COUNT, sizeof *all, error);
    if (!all)
        return false;
    timings runs = {0};
    for (phase which = 0; which < PHASE_COUNT; which++)
        runs.ms[which] = all + which * room;
    const bool done = time_runs(trial, plan, &runs, error) && check(trial, error);
    if (done)
        summarise(trial, plan, &runs);
    free(all);
    return done;
}

bool tr_lab_measure(tr_lab_trial *trial, const tr_lab_plan *plan, tr_error *error)
{
    const bool timed =
        set_up(trial, error) && warm_up(trial, error) && time_and_check(trial, plan, error);
    tr_workbench_close(trial->bench);
    tr_result_unref(trial->result);
    tr_measurement_clear(&trial->measurement);
    tr_regions_unref(trial->regions);
    tr_mask_unref(trial->selected);
    free(trial->memory);
    if (timed)
        return true;
    tr_lab_point *point = trial->point;
    if (point->status != TR_LAB_WRONG)
        point->status = error->kind == TR_ERROR_DEVICE ? TR_LAB_FAILED : TR_LAB_CANNOT_RUN;
    point->setup_ms = point->upload_ms = point->error_deg = NAN;
    snprintf(point->reason, sizeof point->reason, "%s", error->message);
    return error->kind != TR_ERROR_CANCELLED;
}
