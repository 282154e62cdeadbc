/* The product's own operations, run as a user's request is, against the speed of only reading. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/images.h"
#include "lab/product.h"
#include "lab/verdict.h"
#include "operations/operations.h"

#include <math.h>
#include <stdlib.h>

static bool run_operation(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_evaluate(
        trial, &(tr_measurement){.operation = tr_operation_find(trial->variant->name)}, error);
}

static bool check_axis(tr_lab_trial *trial, const tr_table *table, uint32_t first, uint32_t count,
                       tr_error *error)
{
    if (tr_table_row_count(table) != count)
        return tr_lab_wrong(error, "it has %zu sums, not %u", tr_table_row_count(table), count);
    tr_total *sums = tr_alloc(count, sizeof *sums, error);
    const bool exact = !tr_sample_is_float(trial->image->info.sample);
    for (uint32_t line = 0; sums && line < count; line++) {
        const double sum = tr_table_get(table, line, "sum");
        sums[line] = exact ? (tr_total){.whole = (uint64_t)sum} : (tr_total){.real = sum};
    }
    const bool right = sums && tr_lab_check_sums(trial, sums, first, count, error);
    free(sums);
    return right;
}

static bool check_profile(tr_lab_trial *trial, tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    return check_axis(trial, &trial->result->table, 0, info->width, error) &&
           check_axis(trial, &trial->result->companion->table, info->width, info->height, error);
}

static bool check_stats(tr_lab_trial *trial, tr_error *error)
{
    const tr_lab_summary *naive = tr_lab_oracle_summary(trial->oracle);
    const uint64_t max_x = naive->max_at % trial->image->info.width;
    const uint64_t max_y = naive->max_at / trial->image->info.width;
    const double size = fmax(fabs(naive->min), fabs(naive->max));
    const struct {
        const char *column;
        double expected, tolerance;
        uint64_t least_count; /* below which it is undefined */
    } figures[] = {
        {"count", (double)naive->count, 0, 0},
        {"mean", naive->mean, 1e-9 * size, 1},
        {"sd", naive->sd, 1e-6 * naive->sd + 1e-9 * size, 2},
        {"min", naive->min, 0, 1},
        {"max", naive->max, 0, 1},
        {"max_x", (double)max_x, 0, 1},
        {"max_y", (double)max_y, 0, 1},
    };
    for (size_t i = 0; i < TR_COUNT(figures); i++) {
        const double got = tr_table_get(&trial->result->table, 0, figures[i].column);
        if (naive->count >= figures[i].least_count &&
            !(fabs(got - figures[i].expected) <= figures[i].tolerance))
            return tr_lab_wrong(error, "its %s is %.17g, not %.17g", figures[i].column, got,
                                figures[i].expected);
    }
    return tr_lab_check_argmin(trial, error);
}

/* The naive count of each of the table's bins, for the caller to free. */
static uint64_t *count_naively(const tr_lab_trial *trial, uint32_t bins, tr_error *error)
{
    const tr_table *table = &trial->result->table;
    double *edges = tr_alloc(bins + 1, sizeof *edges, error);
    if (!edges)
        return NULL;
    for (uint32_t bin = 0; bin < bins; bin++)
        edges[bin] = tr_table_get(table, bin, "from");
    edges[bins] = tr_table_get(table, bins - 1, "to");
    uint64_t *counts = tr_lab_oracle_histogram(trial->oracle, edges, bins, error);
    free(edges);
    return counts;
}

static bool check_histogram(tr_lab_trial *trial, tr_error *error)
{
    const tr_table *table = &trial->result->table;
    const uint32_t bins = (uint32_t)tr_table_row_count(table);
    uint64_t *counts = bins > 0 ? count_naively(trial, bins, error) : NULL;
    if (bins > 0 && !counts)
        return false;
    uint32_t bin = 0;
    uint64_t counted = 0;
    for (; bin < bins && tr_table_get(table, bin, "count") == (double)counts[bin]; bin++)
        counted += counts[bin];
    free(counts);
    if (bin < bins)
        return tr_lab_wrong(error, "the count of bin %u is not the naive one", bin);
    return counted == tr_lab_oracle_summary(trial->oracle)->count ||
           tr_lab_wrong(error, "its bins leave out some pixels");
}

/* Nothing is above the maximum, so every pixel must be read. */
static bool prepare_any(tr_lab_trial *trial, tr_error *error)
{
    (void)error;
    const tr_lab_summary *summary = tr_lab_oracle_summary(trial->oracle);
    trial->threshold = summary->count > 0 ? summary->max : 0;
    return true;
}

/* A kernel that did nothing would answer that rightly, so it must find the maximum too. */
static bool check_any(tr_lab_trial *trial, tr_error *error)
{
    if (!tr_lab_check_any(trial, error))
        return false;
    trial->threshold -= ldexp(fmax(fabs(trial->threshold), 1), -24);
    return trial->variant->run(trial, error) && tr_lab_check_any(trial, error) &&
           prepare_any(trial, error);
}

static bool need_map(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_is_map(trial->image) ||
           tr_fail(error, TR_ERROR_INPUT, "the image is not a normal map of 8 or 16 bits");
}

static const tr_lab_variant operations[] = {
    {.name = "profile",
     .summary = "column and row sums, and their tables",
     .runs_on_host = true,
     .run = run_operation,
     .check = check_profile},
    {.name = "stats",
     .summary = "mean, sd, and the darkest and brightest pixel",
     .runs_on_host = true,
     .run = tr_lab_run_stats,
     .check = check_stats},
    {.name = "histogram",
     .summary = "two passes: the range, then the counts",
     .runs_on_host = true,
     .run = run_operation,
     .check = check_histogram},
    {.name = "any",
     .summary = "with no pixel above the threshold, so that all are read",
     .runs_on_host = true,
     .prepare = prepare_any,
     .run = tr_lab_run_any,
     .check = check_any},
    {.name = "normal-height",
     .summary = "the average normal of the image, read as heights",
     .runs_on_host = true,
     .run = tr_lab_run_normal,
     .check = tr_lab_check_normal},
    {.name = "normal-map",
     .summary = "the average normal of an 8-bit RGB map",
     .input = TR_LAB_MAP,
     .runs_on_host = true,
     .prepare = need_map,
     .run = tr_lab_run_normal,
     .check = tr_lab_check_normal},
};

/* By the figures that the judge gives. */
static void say_best(const tr_lab_report *report, const char *device, tr_text *out)
{
    const tr_lab_point *best = NULL;
    for (size_t i = 0; i < TR_COUNT(operations); i++) {
        const tr_lab_point *point = tr_lab_find(report, device, operations[i].name, NULL);
        if (point &&
            (!best || (isfinite(best->ceiling_share) ? point->ceiling_share > best->ceiling_share
                                                     : point->wall_ms < best->wall_ms)))
            best = point;
    }
    if (best)
        tr_text_printf(out,
                       isfinite(best->ceiling_share) ? "The nearest to the read ceiling is %s"
                                                     : "The quickest operation is %s",
                       best->variant);
}

static void judge(const tr_lab_report *report, const char *device, tr_text *out)
{
    for (size_t i = 0; i < TR_COUNT(operations); i++) {
        const tr_lab_point *point = tr_lab_find(report, device, operations[i].name, NULL);
        if (!point)
            continue;
        const bool first = out->length == 0;
        tr_text_printf(out, first ? "%s " : ", %s ", point->variant);
        if (isfinite(point->ceiling_share))
            tr_text_printf(out, first ? "reaches %.0f %% of the read ceiling" : "%.0f %%",
                           100 * point->ceiling_share);
        else
            tr_text_printf(out, first ? "takes %s from request to result" : "%s",
                           tr_lab_time(point->wall_ms).text);
    }
}

static const tr_lab_variant *const variants[] = {
    &tr_lab_read_ceiling, &operations[0], &operations[1], &operations[2],
    &operations[3],       &operations[4], &operations[5], NULL,
};

static const tr_lab_size sweep[] = {
    {256, 256}, {640, 480}, {1024, 1024}, {2048, 2048}, {4096, 4096}, {8192, 8192}, {0},
};

const tr_lab_experiment tr_lab_reductions = {
    .name = "reductions",
    .summary = "Transect's own operations, against the speed of only reading",
    .columns = "channels,ceiling_share,kernel_ms,download_ms,wall_ms,setup_ms",
    .sample = TR_SAMPLE_U16,
    .budget_ms = 40,
    .variants = variants,
    .sweep = sweep,
    .judge = judge,
    .headline = say_best,
};
