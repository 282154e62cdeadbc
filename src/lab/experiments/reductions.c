/* The product's own operations, run as a user's request is, against the speed of only reading. */
#include "lab/experiments/experiments.h"

#include "base/memory.h"
#include "lab/product.h"
#include "operations/operations.h"

#include <math.h>
#include <stdlib.h>

static bool run_operation(tr_lab_trial *trial, tr_error *error)
{
    return tr_lab_evaluate(
        trial, &(tr_measurement){.operation = tr_operation_find(trial->variant->name)}, error);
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
    for (size_t i = 0; i < TR_COUNT(figures); i++)
        if (naive->count >= figures[i].least_count &&
            !tr_lab_compare(&trial->result->table, 0, figures[i].column, figures[i].expected,
                            figures[i].tolerance, error))
            return false;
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

/* EMVA 1288's pixel part, from the variances of all pixels and of the column and row means. */
static bool check_uniformity(tr_lab_trial *trial, tr_error *error)
{
    const tr_lab_line *lines = tr_lab_oracle_lines(trial->oracle, error);
    if (!lines)
        return false;
    const tr_lab_summary *all = tr_lab_oracle_summary(trial->oracle);
    const uint32_t width = trial->image->info.width, count = width + trial->image->info.height;
    const double pixels = (double)all->count, size = fmax(fabs(all->min), fabs(all->max));
    double rest = all->sd * all->sd * (pixels - 1);
    for (const tr_lab_line *line = lines; line < lines + count; line++)
        rest -= line->count ? line->count * pow(line->sum / line->count - all->mean, 2) : 0;
    const tr_table *table = &trial->result->table;
    const bool splits = all->count == tr_lab_pixels(trial) && pixels > count;
    return all->count == 0 ||
           (tr_lab_compare(table, 0, "mean", all->mean, 1e-9 * size, error) &&
            (!splits || tr_lab_compare(table, 0, "pixel_sd", sqrt(fmax(rest, 0) / (pixels - count)),
                                       1e-4 * all->sd + 1e-9 * size, error)));
}

static const tr_lab_variant operations[] = {
    {.name = "profile",
     .summary = "column and row sums, and their tables",
     .runs_on_host = true,
     .run = run_operation,
     .check = tr_lab_check_profile},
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
     .prepare = tr_lab_need_rgb,
     .run = tr_lab_run_normal,
     .check = tr_lab_check_normal},
    {.name = "uniformity",
     .summary = "the variance, split into its column, row and pixel parts",
     .runs_on_host = true,
     .run = run_operation,
     .check = check_uniformity},
};

static const tr_lab_variant *const variants[] = {
    &tr_lab_read_ceiling, &operations[0], &operations[1], &operations[2], &operations[3],
    &operations[4],       &operations[5], &operations[6], NULL,
};

const tr_lab_experiment tr_lab_reductions = {
    .name = "reductions",
    .summary = "Transect's own operations, against the speed of only reading",
    .variants = variants,
    TR_LAB_AGAINST_THE_CEILING,
};
