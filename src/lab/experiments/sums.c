/* Ways to sum the columns or the rows of an image. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/product.h"
#include "lab/verdict.h"

#include <math.h>

enum {
    TILE = 32, /* as in the kernel */
};

static bool sums_rows(const tr_lab_trial *trial)
{
    return trial->variant->parameter == TR_AXIS_ROWS;
}

static uint32_t line_count(const tr_lab_trial *trial)
{
    return sums_rows(trial) ? trial->image->info.height : trial->image->info.width;
}

static bool prepare(tr_lab_trial *trial, tr_error *error)
{
    if (!tr_lab_load(trial, "lab/sums.cl", "", TR_LAB_WIDE_GROUPS, error))
        return false;
    trial->output =
        tr_workbench_buffer_new(trial->bench, line_count(trial) * sizeof(tr_total), error);
    return trial->output != NULL;
}

static bool prepare_constant(tr_lab_trial *trial, tr_error *error)
{
    const uint64_t room = tr_workbench_constant_bytes(trial->bench);
    if (tr_lab_bytes(trial) > room)
        return tr_fail(error, TR_ERROR_INPUT, "constant memory holds only %llu KiB on this device",
                       (unsigned long long)room / 1024);
    return prepare(trial, error);
}

static bool launch(tr_lab_trial *trial, const char *kernel, uint64_t groups,
                   const tr_workbench_buffer *from, const tr_workbench_buffer *to, tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    const tr_workbench_argument arguments[] = {tr_workbench_pass(from),
                                               TR_WORKBENCH_VALUE(info->width),
                                               TR_WORKBENCH_VALUE(info->height),
                                               tr_workbench_pass(to),
                                               {0}};
    return tr_workbench_launch(trial->bench, kernel, groups, arguments, error);
}

static bool read_sums(tr_lab_trial *trial, tr_error *error)
{
    trial->answer =
        tr_workbench_read(trial->bench, trial->output, line_count(trial) * sizeof(tr_total), error);
    return trial->answer != NULL;
}

static bool item_per_line(tr_lab_trial *trial, tr_error *error)
{
    return launch(trial, trial->variant->kernel, tr_lab_groups_for(trial, line_count(trial)),
                  trial->input, trial->output, error) &&
           read_sums(trial, error);
}

static bool transpose(tr_lab_trial *trial, tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    const uint64_t tiles = tr_divide_up(info->width, TILE) * tr_divide_up(info->height, TILE);
    return launch(trial, "transpose", tiles, trial->input, trial->spare[0], error);
}

static bool prepare_transpose(tr_lab_trial *trial, tr_error *error)
{
    if (!prepare(trial, error))
        return false;
    trial->spare[0] = tr_workbench_buffer_new(trial->bench, tr_lab_bytes(trial), error);
    return trial->spare[0] != NULL;
}

static bool prepare_transposed(tr_lab_trial *trial, tr_error *error)
{
    return prepare_transpose(trial, error) && transpose(trial, error) &&
           tr_workbench_finish(trial->bench, error);
}

static bool group_per_row(tr_lab_trial *trial, tr_error *error)
{
    return launch(trial, "group_per_row", line_count(trial), trial->spare[0], trial->output,
                  error) &&
           read_sums(trial, error);
}

static bool transpose_and_sum(tr_lab_trial *trial, tr_error *error)
{
    return transpose(trial, error) && group_per_row(trial, error);
}

static bool check(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_check_sums(trial, trial->answer, sums_rows(trial) ? trial->image->info.width : 0,
                             line_count(trial), error);
}

static const tr_lab_variant tuned = {
    .name = "tuned",
    .summary = "Transect's own kernels: columns and rows in one pass",
    .runs_on_host = true,
    .prepare = tr_lab_prepare_sums,
    .run = tr_lab_run_sums,
    .check = tr_lab_check_both_sums,
};

static const tr_lab_variant per_column = {
    .name = "per-column",
    .summary = "one work-item for each column",
    .kernel = "per_column",
    .prepare = prepare,
    .run = item_per_line,
    .check = check,
};

static const tr_lab_variant per_row = {
    .name = "per-row",
    .summary = "one work-item for each row",
    .kernel = "per_row",
    .parameter = TR_AXIS_ROWS,
    .prepare = prepare,
    .run = item_per_line,
    .check = check,
};

static const tr_lab_variant constant = {
    .name = "constant",
    .summary = "per-column, with the image in __constant memory",
    .kernel = "per_column_constant",
    .prepare = prepare_constant,
    .run = item_per_line,
    .check = check,
};

static const tr_lab_variant transposing = {
    .name = "transpose",
    .summary = "transpose, then a work-group for each row, in local memory",
    .prepare = prepare_transpose,
    .run = transpose_and_sum,
    .check = check,
};

static const tr_lab_variant pretransposed = {
    .name = "pretransposed",
    .summary = "the same, without the cost of transposing",
    .prepare = prepare_transposed,
    .run = group_per_row,
    .check = check,
};

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_query query = {
        .device = device, .size = tr_lab_largest(report), .except = tr_lab_read_ceiling.name};
    const tr_lab_point *own = tr_lab_find(report, device, tuned.name, NULL);
    if (tr_lab_say_ranking(report, query, out) && own && isfinite(own->ceiling_share))
        tr_text_printf(out, " (tuned reaches %.0f %% of the read ceiling)",
                       100 * own->ceiling_share);
}

static const tr_lab_variant *const variants[] = {
    &tr_lab_read_ceiling, &tuned,         &per_column, &per_row, &constant,
    &transposing,         &pretransposed, NULL,
};

static const tr_lab_size sweep[] = {
    {64, 64},     {128, 128},   {256, 256},   {512, 512}, {1024, 1024},
    {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

const tr_lab_experiment tr_lab_sums = {
    .name = "sums",
    .summary = "Ways to sum columns and rows, against the speed of only reading",
    .columns = "ceiling_share,kernel_ms,wall_ms,setup_ms",
    .sample = TR_SAMPLE_U16,
    .budget_ms = 40,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
    .unranked = &tr_lab_read_ceiling,
};
