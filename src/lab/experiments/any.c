/* Ways to raise one flag from many work-items. The threshold decides how many of them do. */
#include "lab/experiments/experiments.h"

#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>

enum {
    LINE_INTS = 16,
};

enum {
    NONE,
    ONE,
    ALL,
};

/* In someone's own image, "one" is as many as share the largest value. */
static const tr_lab_setting settings[] = {
    [NONE] = {.name = "none"}, [ONE] = {.name = "one"}, [ALL] = {.name = "all"}, {0}};

static bool choose_threshold(tr_lab_trial *trial, tr_error *error)
{
    (void)error;
    const tr_lab_summary *summary = tr_lab_oracle_summary(trial->oracle);
    const double below_all = summary->min - fabs(summary->min) - 1;
    const double thresholds[] = {
        [NONE] = summary->max, [ONE] = fmax(summary->runner_up, below_all), [ALL] = below_all};
    trial->threshold = summary->count > 0 ? thresholds[trial->setting - settings] : 0;
    return true;
}

static bool prepare(tr_lab_trial *trial, tr_error *error)
{
    if (!choose_threshold(trial, error) ||
        !tr_lab_load(trial, "lab/any.cl", "", TR_LAB_WIDE_GROUPS, error))
        return false;
    const uint64_t groups = tr_lab_groups_for(trial, tr_lab_pixels(trial));
    trial->output = tr_workbench_buffer_new(trial->bench, LINE_INTS * sizeof(int32_t), error);
    trial->spare[0] = tr_workbench_buffer_new(trial->bench, groups * sizeof(int32_t), error);
    return trial->output && trial->spare[0];
}

static bool lower_flag(tr_lab_trial *trial, tr_error *error)
{
    static const int32_t zeros[LINE_INTS];
    return tr_workbench_upload(trial->bench, trial->output, zeros, error);
}

static bool look(tr_lab_trial *trial, const tr_workbench_buffer *flags, tr_error *error)
{
    const uint64_t count = tr_lab_pixels(trial);
    const float threshold = (float)trial->threshold;
    const tr_workbench_argument arguments[] = {tr_workbench_pass(trial->input),
                                               TR_WORKBENCH_VALUE(count),
                                               TR_WORKBENCH_VALUE(threshold),
                                               tr_workbench_pass(flags),
                                               {0}};
    return tr_workbench_launch(trial->bench, trial->variant->kernel,
                               tr_lab_groups_for(trial, count), arguments, error);
}

static bool read_flag(tr_lab_trial *trial, tr_error *error)
{
    const uint32_t *flag = tr_workbench_read(trial->bench, trial->output, sizeof *flag, error);
    if (flag)
        trial->number = *flag;
    return flag != NULL;
}

static bool in_one_stage(tr_lab_trial *trial, tr_error *error)
{
    return look(trial, trial->output, error) && read_flag(trial, error);
}

static bool in_two_stages(tr_lab_trial *trial, tr_error *error)
{
    const uint64_t groups = tr_lab_groups_for(trial, tr_lab_pixels(trial));
    const tr_workbench_argument arguments[] = {tr_workbench_pass(trial->spare[0]),
                                               TR_WORKBENCH_VALUE(groups),
                                               tr_workbench_pass(trial->output),
                                               {0}};
    return look(trial, trial->spare[0], error) &&
           tr_workbench_launch(trial->bench, "or_flags", 1, arguments, error) &&
           read_flag(trial, error);
}

#define VARIANT(its_name, its_kernel, its_run, its_summary)                                        \
    {                                                                                              \
        .name = (its_name), .summary = (its_summary), .kernel = (its_kernel), .prepare = prepare,  \
        .reset = lower_flag, .run = (its_run), .check = tr_lab_check_any,                          \
    }

static const tr_lab_variant two_stage =
    VARIANT("two-stage", "or_groups", in_two_stages, "OR in each work-group, then OR of those");
static const tr_lab_variant atomic =
    VARIANT("atomic", "or_atomically", in_one_stage, "an atomic OR for each pixel that is set");
static const tr_lab_variant store_int = VARIANT("store-int", "racy_store", in_one_stage,
                                                "a plain store to an int: a data race, on purpose");
static const tr_lab_variant store_line =
    VARIANT("store-int16", "racy_store_line", in_one_stage, "the same race, on a whole cache line");

static const tr_lab_variant tuned = {
    .name = "tuned",
    .summary = "Transect's own kernels, which may stop once the flag is up",
    .runs_on_host = true,
    .prepare = choose_threshold,
    .run = tr_lab_run_any,
    .check = tr_lab_check_any,
};

/* What is compared is how the flag is raised, which the product's kernels do not isolate. */
static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    tr_lab_query query = {.device = device, .size = tr_lab_largest(report), .except = tuned.name};
    for (size_t which = NONE; which <= ALL; which++) {
        query.setting = settings[which].name;
        if (!tr_lab_fastest(report, query))
            continue;
        tr_text_printf(out, "%swith %s set ", out->length ? ", and " : "", query.setting);
        tr_lab_say_ranking(report, query, out);
    }
    const tr_lab_point *own = tr_lab_find(report, device, tuned.name, settings[NONE].name);
    if (own)
        tr_text_printf(out,
                       out->length ? " (tuned takes %s with none)" : "tuned takes %s with none set",
                       tr_lab_time(own->median_ms).text);
}

static const tr_lab_variant *const variants[] = {
    &tuned, &two_stage, &atomic, &store_int, &store_line, NULL,
};

static const tr_lab_size sweep[] = {
    {128, 128}, {256, 256}, {512, 512}, {1024, 1024}, {2048, 2048}, {4096, 4096}, {0},
};

const tr_lab_experiment tr_lab_any = {
    .name = "any",
    .summary = "Ways to raise one flag, with none, one or all of the pixels set",
    .columns = "setting,kernel_ms,wall_ms,setup_ms",
    .sample = TR_SAMPLE_U8,
    .budget_ms = 25,
    .variants = variants,
    .sweep = sweep,
    .settings = settings,
    .judge = judge,
    .unranked = &tuned,
};
