/* The average normal of every pixel, against that of fewer. Each variant is checked against the
 * naive mean of the pixels that it takes; its error is its angle to the mean of them all. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>

#define FIXED_ONE 0x1p24     /* as in the kernel, */
#define FLOAT_TOLERANCE 2e-6 /* which works in floats */

typedef struct {
    int64_t x, y, z, count;
} partial;

static uint32_t group_count(const tr_lab_trial *trial)
{
    const uint32_t step = trial->variant->parameter;
    const uint64_t rows = tr_divide_up(trial->image->info.height, step);
    const uint64_t pixels = rows * tr_divide_up(trial->image->info.width, step);
    return (uint32_t)TR_MIN(rows, tr_lab_busy_groups(trial, pixels));
}

static bool prepare(tr_lab_trial *trial, tr_error *error)
{
    if (!tr_lab_load(trial, "lab/subsample.cl", "", TR_LAB_OWN_SHAPE, error))
        return false;
    trial->output =
        tr_workbench_buffer_new(trial->bench, group_count(trial) * sizeof(partial), error);
    return trial->output != NULL;
}

static bool run(tr_lab_trial *trial, tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    const float scale =
        (float)(info->channels >= 3 ? info->full_scale / 2 : tr_lab_height_scale(trial->image));
    const tr_workbench_argument arguments[] = {tr_workbench_pass(trial->input),
                                               TR_WORKBENCH_VALUE(info->width),
                                               TR_WORKBENCH_VALUE(info->height),
                                               TR_WORKBENCH_VALUE(trial->variant->parameter),
                                               TR_WORKBENCH_VALUE(scale),
                                               tr_workbench_pass(trial->output),
                                               {0}};
    const uint32_t groups = group_count(trial);
    if (!tr_workbench_launch(trial->bench, "sum_normals", groups, arguments, error))
        return false;
    trial->answer = tr_workbench_read(trial->bench, trial->output, groups * sizeof(partial), error);
    return trial->answer != NULL;
}

static bool check(tr_lab_trial *trial, tr_error *error)
{
    const partial *partials = trial->answer;
    tr_lab_normal sum = {0};
    for (uint32_t group = 0; group < group_count(trial); group++) {
        sum.x += (double)partials[group].x / FIXED_ONE;
        sum.y += (double)partials[group].y / FIXED_ONE;
        sum.z += (double)partials[group].z / FIXED_ONE;
        sum.count += (uint64_t)partials[group].count;
    }
    return tr_lab_compare_normal(trial, sum, trial->variant->parameter, FLOAT_TOLERANCE, error);
}

#define VARIANT(its_name, step, its_summary)                                                       \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .input = TR_LAB_SURFACE,                     \
        .parameter = (step), .prepare = prepare, .run = run, .check = check,                       \
    }

static const tr_lab_variant full = VARIANT("full", 1, "every pixel, in floats");
static const tr_lab_variant subsampled[] = {
    VARIANT("subsample-2", 2, "every second pixel of every second row"),
    VARIANT("subsample-4", 4, "every fourth of every fourth"),
    VARIANT("subsample-8", TR_LAB_LARGEST_STEP, "every eighth of every eighth"),
};

static const tr_lab_variant tuned = {
    .name = "tuned",
    .summary = "Transect's own kernels: every pixel, in doubles",
    .input = TR_LAB_SURFACE,
    .runs_on_host = true,
    .run = tr_lab_run_normal,
    .check = tr_lab_check_normal,
};

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_point *all = tr_lab_find(report, device, full.name, NULL);
    for (size_t i = 0; all && i < TR_COUNT(subsampled); i++) {
        const tr_lab_point *some = tr_lab_find(report, device, subsampled[i].name, NULL);
        if (!some || isnan(some->error_deg))
            continue;
        if (out->length == 0)
            tr_text_printf(out, "every pixel takes %s, and subsampling by",
                           tr_lab_time(all->median_ms).text);
        else
            tr_text_append(out, ", by");
        const double saved = 100 * (1 - some->median_ms / all->median_ms);
        tr_text_printf(out, " %u %s %.0f %% for an error of %.2g°", subsampled[i].parameter,
                       saved < 0 ? "loses" : "saves", fabs(saved), some->error_deg);
    }
}

static const tr_lab_variant *const variants[] = {
    &tuned, &full, &subsampled[0], &subsampled[1], &subsampled[2], NULL,
};

static const tr_lab_size sweep[] = {
    {64, 64}, {128, 128}, {256, 256}, {640, 480}, {1024, 1024}, {2048, 2048}, {4096, 4096}, {0},
};

const tr_lab_experiment tr_lab_subsampling = {
    .name = "normal",
    .summary = "The average normal of every pixel, or of fewer: time saved and error",
    .columns = "channels,error_deg,kernel_ms,wall_ms,setup_ms",
    .sample = TR_SAMPLE_U8,
    .budget_ms = 40,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
    .unranked = &tuned,
};
