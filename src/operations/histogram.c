/* histogram: chooses the bins, has the device count, and tabulates. */
#include "operations/operation.h"

#include "base/memory.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

#define USUAL_BINS 256

static const tr_parameter bins = {
    .name = "bins",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "how many bins (256; fewer if integers need no more)",
    .expected = "a whole number from 1 to 1048576",
    .low = 1,
    .high = 1 << 20,
    .whole = true,
};

static const tr_parameter range = {
    .name = "range",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "LO,HI",
    .help = "the values to count (the minimum to the maximum)",
    .expected = "LO,HI with LO below HI",
    .least = 2,
    .check = tr_check_rising,
};

static const tr_column columns[] = {
    {"from", "From", "value", .help = "The lowest value in the bin."},
    {"to", "To", "value", .help = "Where the next bin starts; the last bin holds this value too."},
    {"count", "Pixels", "", .help = "How many pixels are in the bin."},
    {0},
};

typedef struct {
    uint32_t count;
    double ends[2];
    tr_scaling scaling; /* from those to values */
} binning;

/* Bins that were no whole number of values wide would fill unevenly, and draw a comb. */
static binning fit_bins(const tr_run *run, const tr_stats_accumulator *all)
{
    const tr_job job = tr_job_unscaled(&run->job);
    const double min = tr_stats_min(&job, all), max = tr_stats_max(&job, all);
    const uint32_t wanted = (uint32_t)tr_number(run->arguments, &bins, USUAL_BINS);
    if (!tr_job_is_whole(&job) || !(fmax(fabs(min), fabs(max)) < 0x1p51))
        return (binning){min < max ? wanted : 1, {min, max}, run->job.scaling};
    const double width = ceil((max - min + 1) / wanted);
    const uint32_t count =
        tr_given(run->arguments, &bins) ? wanted : (uint32_t)ceil((max - min + 1) / width);
    return (binning){count, {min, min + count * width}, run->job.scaling};
}

static double edge(const binning *chosen, uint32_t index)
{
    if (index == chosen->count)
        return tr_scaled(chosen->scaling, chosen->ends[1]);
    const long double span = (long double)chosen->ends[1] - chosen->ends[0];
    return tr_scaled(chosen->scaling, (double)(chosen->ends[0] + span * index / chosen->count));
}

static bool count_and_tabulate(const tr_run *run, const binning *chosen, double *thresholds,
                               uint64_t *counts, tr_table *table, tr_error *error)
{
    const tr_job *job = &run->job;
    const double low = edge(chosen, 0), high = edge(chosen, chosen->count);
    const double divisor = tr_job_divisor(job) / tr_scaled_difference(job->scaling, 1);
    const tr_bins layout = {.origin = (low - job->scaling.offset) * divisor,
                            .bins_per_unit = chosen->count / ((high - low) * divisor),
                            .count = chosen->count};
    for (uint32_t bin = 0; bin < chosen->count; bin++)
        thresholds[bin] = tr_job_threshold(job, edge(chosen, bin));
    /* The last bin is closed. */
    thresholds[chosen->count] = tr_job_threshold(job, nextafter(high, INFINITY));
    if (!run->device->backend->histogram(run->device, job, &layout, thresholds, counts, error))
        return false;
    for (uint32_t bin = 0; bin < chosen->count; bin++) {
        TR_ADD_NUMBERS(table, edge(chosen, bin), edge(chosen, bin + 1));
        tr_table_add(table, tr_cell_unsigned(counts[bin]));
    }
    return true;
}

static bool record(const binning *chosen, tr_result *result, tr_error *error)
{
    const double ends[] = {edge(chosen, 0), edge(chosen, chosen->count)};
    /* An image of one value has one bin without a width, which no --range could ask for. */
    return tr_arguments_set(&result->arguments, &bins, &(double){chosen->count}, 1, error) &&
           (ends[0] == ends[1] || tr_arguments_set(&result->arguments, &range, ends, 2, error));
}

static bool run_histogram(const tr_run *run, tr_result *result, tr_error *error)
{
    const tr_argument *given = tr_argument_for(run->arguments, &range);
    binning chosen;
    if (given) {
        chosen = (binning){(uint32_t)tr_number(run->arguments, &bins, USUAL_BINS),
                           .ends = {given->numbers[0], given->numbers[1]}};
    } else {
        tr_stats_accumulator all;
        if (!tr_gather_stats(run->device, &run->job, TR_AXIS_DEFAULT, &all, error))
            return false;
        if (all.count == 0) {
            tr_result_warn(result, "no pixel has a finite value, so there are no bins");
            return true;
        }
        chosen = fit_bins(run, &all);
        if (!isfinite(edge(&chosen, 0)) || !isfinite(edge(&chosen, chosen.count)))
            return tr_fail(error, TR_ERROR_INPUT,
                           "the factor takes values beyond a double's range");
    }
    double *thresholds = tr_alloc(chosen.count + 1, sizeof *thresholds, error);
    uint64_t *counts = tr_alloc(chosen.count, sizeof *counts, error);
    const bool done = thresholds && counts && record(&chosen, result, error) &&
                      count_and_tabulate(run, &chosen, thresholds, counts, &result->table, error);
    free(thresholds);
    free(counts);
    return done;
}

const tr_operation tr_operation_histogram = {
    .name = "histogram",
    .title = "Histogram",
    .summary = "Count the pixels in bins of value",
    .parameters = (const tr_parameter *const[]){&bins, &range, NULL},
    .columns = columns,
    .run = run_histogram,
    .scales_values = true,
    .host_ns_per_pixel = 1,
};
