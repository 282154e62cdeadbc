/* The variance of a flat frame, split into column, row and pixel parts as in EMVA 1288. */
#include "operations/operations.h"

#include "operations/moments.h"
#include "operations/single_row.h"

#include <inttypes.h>
#include <math.h>

#define MOST_MISSING 0.01 /* the split is for a full grid */
#define ROUNDING 1e-10    /* of the whole variance */

static double variance_of_means(const tr_result *profile, double mean)
{
    const tr_table *table = &profile->table;
    const int32_t means = tr_table_find(table, "mean"), counts = tr_table_find(table, "count");
    double squares = 0, pixels = 0;
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        const double count = tr_table_number(table, row, counts);
        const double apart = tr_table_number(table, row, means) - mean;
        squares += count > 0 ? count * apart * apart : 0;
        pixels += count;
    }
    return squares / pixels;
}

static double root_of_part(double part, double whole)
{
    return whole == 0 || fabs(part) <= ROUNDING * whole ? 0 : sqrt(part);
}

static const char *why_no_split(const tr_job *job, const tr_stats_accumulator *all)
{
    const double m = job->region.height, n = job->region.width;
    if (all->count == 0)
        return "there are no values";
    if (m * n <= m + n)
        return "there are too few rows or columns";
    if (isnan(tr_stats_sd(job, all)))
        return "the variance is undefined";
    return (double)all->skipped > MOST_MISSING * m * n ? "too many pixels have no value" : NULL;
}

static bool fill(const tr_job *job, const tr_stats_accumulator *all, const tr_result *columns,
                 tr_result *result, tr_error *error)
{
    const char *why = why_no_split(job, all);
    const double m = job->region.height, n = job->region.width, count = (double)all->count;
    const tr_cell mean_cell = tr_job_wide_mean_cell(job, all->sum, all->count);
    const double mean = mean_cell.kind == TR_CELL_REAL ? mean_cell.real : NAN;
    const double sd = tr_stats_sd(job, all), s = why ? NAN : sd * sd * (count - 1) / count;
    const double c = variance_of_means(columns, mean);
    const double r = variance_of_means(columns->companion, mean), freedom = m * n - m - n;
    const double column = root_of_part(((m * n - m) * c - n * (s - r)) / freedom, s);
    const double row = root_of_part(((m * n - n) * r - m * (s - c)) / freedom, s);
    const double pixel = root_of_part(m * n * (s - c - r) / freedom, s);
    if (why)
        tr_result_warn(result, "%s", why);
    else if (all->skipped > 0)
        tr_result_warn(result, "%" PRIu64 " pixels have no value, so the split is approximate",
                       all->skipped);
    const char *no_part = why ? why : "it is too small to tell from the other parts";
    const char *no_percent = why || mean > 0 ? no_part : "the mean is not positive";
    const double percent = mean > 0 ? 100 / mean : NAN;
    const tr_entry entries[] = {
        {"mean", mean, why},
        {"sd", sd, why},
        {"column_sd", column, no_part},
        {"row_sd", row, no_part},
        {"pixel_sd", pixel, no_part},
        {"column_percent", column * percent, no_percent},
        {"row_percent", row * percent, no_percent},
        {"pixel_percent", pixel * percent, no_percent},
    };
    return tr_fill_single_row(result, entries, TR_COUNT(entries), NULL, 0, error);
}

bool tr_run_uniformity(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    const tr_request whole = {.axis = TR_AXIS_COLUMNS, .region = job->region};
    tr_result *columns = tr_result_new(&whole, error);
    tr_stats_accumulator all;
    const bool done = columns && tr_run_profile(device, job, columns, error) &&
                      tr_gather_stats(device, job, TR_AXIS_DEFAULT, &all, error) &&
                      fill(job, &all, columns, result, error) &&
                      tr_warn_of_clipping(device, job, &whole.shape, result, error);
    tr_result_unref(columns);
    return done;
}
