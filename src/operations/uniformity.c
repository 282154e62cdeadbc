/* uniformity: the variance of a flat frame, split into column, row and pixel parts as in EMVA 1288.
 */
#include "operations/accumulated.h"
#include "operations/lattice.h"
#include "operations/lines.h"
#include "operations/operation.h"
#include "operations/single_row.h"

#include <inttypes.h>
#include <math.h>

#define MOST_MISSING 0.01 /* the split is for a full grid */
#define ROUNDING 1e-10    /* of the whole variance */

static const tr_column columns[] = {
    {"mean", "Mean", "value", .help = "The mean of all the pixels."},
    {"sd", "SD", "value", .help = "Their standard deviation, over n − 1."},
    {"column_sd", "Column SD", "value", .help = "The part of that which whole columns share."},
    {"row_sd", "Row SD", "value", .help = "The part that whole rows share."},
    {"pixel_sd", "Pixel SD", "value", .help = "The part that is each pixel's own."},
    {"column_percent", "Column SD / mean", "%", .help = "The columns' part, over the mean."},
    {"row_percent", "Row SD / mean", "%", .help = "The rows' part, over the mean."},
    {"pixel_percent", "Pixel SD / mean", "%", .help = "The pixels' part, over the mean."},
    TR_COLUMN_NOTES,
    {0},
};

/* Of so many lines from the `first`. */
static double variance_of_means(const tr_job *job, const tr_lines *lines, uint32_t first,
                                uint32_t line_count, double mean)
{
    double squares = 0, pixels = 0;
    for (uint32_t line = first; line < first + line_count; line++) {
        const uint32_t count = tr_lines_count(job, lines, line);
        const double apart =
            tr_cell_number(tr_job_mean_cell(job, lines->sums.totals[line], count)) - mean;
        squares += count > 0 ? count * apart * apart : 0;
        pixels += count;
    }
    return squares / pixels;
}

static double root_of_part(double part, double whole)
{
    return whole == 0 || fabs(part) <= ROUNDING * whole ? 0 : sqrt(part);
}

/* The sites of one colour make a rectangle of their own, of every other row and column. */
static tr_rect lattice_of(const tr_job *job)
{
    tr_rect lattice = job->region;
    if (job->mix.sites) {
        lattice.width =
            (uint32_t)tr_sites_count(job->mix.sites, (tr_rect){lattice.x, 0, lattice.width, 2});
        lattice.height =
            (uint32_t)tr_sites_count(job->mix.sites, (tr_rect){0, lattice.y, 2, lattice.height});
    }
    return lattice;
}

static const char *why_no_split(const tr_run *run, const tr_stats_accumulator *all)
{
    const tr_job *job = &run->job;
    const double m = lattice_of(job).height, n = lattice_of(job).width;
    if (all->count == 0)
        return "there are no values";
    if (run->region->area < tr_rect_area(job->region))
        return "the split needs a full rectangle, which this region is not";
    if (m * n <= m + n)
        return "there are too few rows or columns";
    if (isnan(tr_stats_sd(job, all)))
        return "the variance is undefined";
    return m * n - (double)all->count > MOST_MISSING * m * n
               ? "the split needs a full rectangle, and too many pixels have no value"
               : NULL;
}

static bool fill(const tr_run *run, const tr_lines *lines, tr_result *result, tr_error *error)
{
    const tr_job *job = &run->job;
    const tr_stats_accumulator *all = &lines->whole;
    const char *why = why_no_split(run, all);
    const double m = lattice_of(job).height, n = lattice_of(job).width, count = (double)all->count;
    const double mean = tr_stats_mean(job, all);
    const double sd = tr_stats_sd(job, all), s = why ? NAN : sd * sd * (count - 1) / count;
    const double c = variance_of_means(job, lines, 0, job->region.width, mean);
    const double r = variance_of_means(job, lines, job->region.width, job->region.height, mean);
    const double freedom = m * n - m - n;
    const double column = root_of_part(((m * n - m) * c - n * (s - r)) / freedom, s);
    const double row = root_of_part(((m * n - n) * r - m * (s - c)) / freedom, s);
    const double pixel = root_of_part(m * n * (s - c - r) / freedom, s);
    if (why)
        tr_result_warn(result, "%s", why);
    else if (count < m * n)
        tr_result_warn(
            result,
            "%" PRIu64
            " pixels have no value, so the split is approximate: it needs a full rectangle",
            (uint64_t)(m * n - count));
    const char *no_part = why ? why : "it is too small to tell from the other parts";
    const char *no_percent = why || mean > 0 ? no_part : "the mean is not positive";
    const double percent = mean > 0 ? 100 / mean : NAN;
    const tr_entry entries[] = {
        {"mean", mean, why, NAN},
        {"sd", sd, why, NAN},
        {"column_sd", column, no_part, NAN},
        {"row_sd", row, no_part, NAN},
        {"pixel_sd", pixel, no_part, NAN},
        {"column_percent", column * percent, no_percent, NAN},
        {"row_percent", row * percent, no_percent, NAN},
        {"pixel_percent", pixel * percent, no_percent, NAN},
    };
    return tr_add_single_row(result, entries, TR_COUNT(entries), error);
}

static bool run_uniformity(const tr_run *run, tr_result *result, tr_error *error)
{
    if (!tr_check_lattice(&run->job, error))
        return false;
    tr_lines lines;
    const bool done =
        tr_gather_lines(run, TR_LINES_AND_WHOLE, &lines, error) && fill(run, &lines, result, error);
    tr_lines_clear(&lines);
    return done;
}

const tr_operation tr_operation_uniformity = {
    .name = "uniformity",
    .title = "Non-uniformity",
    .summary = "Column, row and pixel non-uniformity, by EMVA 1288",
    .parameters = (const tr_parameter *const[]){NULL},
    .columns = columns,
    .run = run_uniformity,
    .scales_values = true,
    .host_ns_per_pixel = 0.3,
};
