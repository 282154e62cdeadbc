/* Ways to find the smallest pixel of an image that is on the device, timed from the first launch to
 * the answer on the host. The upload is timed apart. */
#include "lab/experiments/experiments.h"

#include "base/clock.h"
#include "base/memory.h"
#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>

#define NO_KEY UINT64_MAX /* as in the kernels */

/* The image has been sent once already, so these find the buffer and the driver warm. */
static bool time_upload(tr_lab_trial *trial, tr_error *error)
{
    double ms[3] = {0};
    for (size_t i = 0; trial->bench && tr_workbench_gpu_shape(trial->bench) && i < 3; i++) {
        trial->timing.upload_ms = 0;
        if (!tr_workbench_upload(trial->bench, trial->input, trial->image->pixels, error))
            return false;
        ms[i] = trial->timing.upload_ms;
    }
    trial->point->upload_ms = fmax(fmin(ms[0], ms[1]), fmin(fmax(ms[0], ms[1]), ms[2]));
    return true;
}

static bool load(tr_lab_trial *trial, tr_lab_shape shape, tr_error *error)
{
    return tr_lab_load(trial, "lab/argmin.cl", "", shape, error) && time_upload(trial, error);
}

static bool make_keys(tr_lab_trial *trial, uint64_t count, tr_error *error)
{
    trial->output = tr_workbench_buffer_new(trial->bench, count * sizeof(uint64_t), error);
    return trial->output != NULL;
}

static bool launch_on_pixels(tr_lab_trial *trial, uint64_t groups, tr_error *error)
{
    const uint64_t count = tr_lab_pixels(trial);
    const tr_workbench_argument arguments[] = {tr_workbench_pass(trial->input),
                                               TR_WORKBENCH_VALUE(count),
                                               tr_workbench_pass(trial->output),
                                               {0}};
    return tr_workbench_launch(trial->bench, trial->variant->kernel, groups, arguments, error);
}

static bool read_least(tr_lab_trial *trial, uint32_t count, tr_error *error)
{
    const uint64_t *keys =
        tr_workbench_read(trial->bench, trial->output, count * sizeof *keys, error);
    uint64_t least = NO_KEY;
    for (uint32_t i = 0; keys && i < count; i++)
        least = TR_MIN(least, keys[i]);
    trial->number = least == NO_KEY ? TR_LAB_NOWHERE : least & UINT32_MAX;
    return keys != NULL;
}

static bool prepare_pairs(tr_lab_trial *trial, tr_error *error)
{
    return load(trial, TR_LAB_WIDE_GROUPS, error) &&
           make_keys(trial, tr_divide_up(tr_lab_pixels(trial), 2), error);
}

static bool run_pairs(tr_lab_trial *trial, tr_error *error)
{
    uint64_t count = tr_divide_up(tr_lab_pixels(trial), 2);
    bool going = launch_on_pixels(trial, tr_lab_groups_for(trial, count), error);
    for (; going && count > 1; count = tr_divide_up(count, 2)) {
        const tr_workbench_argument arguments[] = {
            tr_workbench_pass(trial->output), TR_WORKBENCH_VALUE(count), {0}};
        going = tr_workbench_launch(trial->bench, "pair_keys", tr_lab_groups_for(trial, count / 2),
                                    arguments, error);
    }
    return going && read_least(trial, 1, error);
}

static bool prepare_groups(tr_lab_trial *trial, tr_error *error)
{
    return load(trial, TR_LAB_OWN_SHAPE, error) &&
           make_keys(trial, tr_lab_busy_groups(trial, tr_lab_pixels(trial)), error);
}

/* The host picks among the few hundred keys, which is quicker than a second launch. */
static bool run_groups(tr_lab_trial *trial, tr_error *error)
{
    const uint32_t groups = tr_lab_busy_groups(trial, tr_lab_pixels(trial));
    return launch_on_pixels(trial, groups, error) && read_least(trial, groups, error);
}

static bool prepare_host(tr_lab_trial *trial, tr_error *error)
{
    if (!trial->bench)
        return true;
    trial->input =
        tr_workbench_input(trial->bench, trial->image->pixels, tr_lab_bytes(trial), error);
    if (trial->input && time_upload(trial, error))
        trial->memory = tr_alloc(tr_lab_bytes(trial), 1, error);
    return trial->memory != NULL;
}

#define DEFINE_SCAN(name, type)                                                                    \
    static uint64_t name(const void *pixels, uint64_t count)                                       \
    {                                                                                              \
        uint64_t where = TR_LAB_NOWHERE;                                                           \
        float least = INFINITY;                                                                    \
        for (uint64_t at = 0; at < count; at++) {                                                  \
            const float value = ((const type *)pixels)[at];                                        \
            if (value < least && value > -INFINITY) {                                              \
                least = value;                                                                     \
                where = at;                                                                        \
            }                                                                                      \
        }                                                                                          \
        return where;                                                                              \
    }

DEFINE_SCAN(scan_u8, uint8_t)
DEFINE_SCAN(scan_u16, uint16_t)
DEFINE_SCAN(scan_f32, float)

static bool run_host(tr_lab_trial *trial, tr_error *error)
{
    static uint64_t (*const scans[])(const void *, uint64_t) = {scan_u8, scan_u16, scan_f32};
    if (trial->bench && !tr_workbench_download(trial->bench, trial->input, trial->memory, error))
        return false;
    const double began = tr_clock_ms();
    trial->number = scans[trial->image->info.sample](
        trial->bench ? trial->memory : trial->image->pixels, tr_lab_pixels(trial));
    trial->timing.kernel_ms = tr_clock_ms() - began;
    return true;
}

/* The product uploads on its first run only, so that run is made here, and timed. */
static bool prepare_tuned(tr_lab_trial *trial, tr_error *error)
{
    if (trial->bench)
        tr_workbench_forget_image(trial->bench);
    const bool done = tr_lab_run_stats(trial, error);
    trial->point->upload_ms = trial->timing.upload_ms;
    return done;
}

static const tr_lab_variant pairwise = {
    .name = "pairwise",
    .summary = "log N launches, each of which halves what is left",
    .kernel = "pair_pixels",
    .prepare = prepare_pairs,
    .run = run_pairs,
    .check = tr_lab_check_argmin,
};

static const tr_lab_variant work_group = {
    .name = "work-group",
    .summary = "one launch, reducing in local memory",
    .kernel = "reduce_in_groups",
    .prepare = prepare_groups,
    .run = run_groups,
    .check = tr_lab_check_argmin,
};

static const tr_lab_variant host = {
    .name = "host",
    .summary = "download everything, and scan it on one core",
    .runs_on_host = true,
    .prepare = prepare_host,
    .run = run_host,
    .check = tr_lab_check_argmin,
};

static const tr_lab_variant tuned = {
    .name = "tuned",
    .summary = "Transect's own stats, which finds the maximum, mean and sd too",
    .runs_on_host = true,
    .prepare = prepare_tuned,
    .run = tr_lab_run_stats,
    .check = tr_lab_check_argmin,
};

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_query query = {.device = device, .size = tr_lab_largest(report)};
    const tr_lab_point *best = tr_lab_fastest(report, query);
    if (tr_lab_say_ranking(report, query, out) && best->upload_ms > 0)
        tr_text_printf(out, ", after an upload of %s", tr_lab_time(best->upload_ms).text);
}

static const tr_lab_variant *const variants[] = {&tuned, &work_group, &pairwise, &host, NULL};

static const tr_lab_size sweep[] = {
    {32, 32},     {64, 64},     {128, 128},   {256, 256}, {512, 512},
    {1024, 1024}, {2048, 2048}, {4096, 4096}, {0},
};

const tr_lab_experiment tr_lab_argmin = {
    .name = "argmin",
    .summary = "Ways to find the smallest pixel, from the launch to the answer",
    .columns = "upload_ms,kernel_ms,download_ms,wall_ms,setup_ms",
    .by_wall_clock = true,
    .sample = TR_SAMPLE_F32,
    .budget_ms = 50,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
};
