/* The histogram: chooses the bins, has the device count, and tabulates. */
#include "operations/operations.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    USUAL_BINS = 256,
};

/* Bins that were no whole number of values wide would fill unevenly, and draw a comb. */
static void fit_bins(const tr_job *job, double min, double max, tr_histogram_options *options)
{
    const uint32_t wanted = options->bins ? options->bins : USUAL_BINS;
    if (tr_job_is_whole(job) && fmax(fabs(min), fabs(max)) < 0x1p51) {
        const double width = ceil((max - min + 1) / wanted);
        const uint32_t bins = options->bins ? wanted : (uint32_t)ceil((max - min + 1) / width);
        *options = (tr_histogram_options){bins, true, min, min + bins * width};
    } else {
        *options = (tr_histogram_options){min < max ? wanted : 1, true, min, max};
    }
}

static double edge(const tr_histogram_options *options, uint32_t index)
{
    if (index == options->bins)
        return options->high;
    const long double span = (long double)options->high - options->low;
    return (double)(options->low + span * index / options->bins);
}

static bool count_and_tabulate(tr_device *device, const tr_job *job, double *thresholds,
                               uint64_t *counts, tr_result *result, tr_error *error)
{
    const tr_histogram_options *options = &result->request.histogram;
    const double divisor = tr_job_divisor(job);
    const tr_bins bins = {.origin = options->low * divisor,
                          .bins_per_unit =
                              options->bins / ((options->high - options->low) * divisor),
                          .count = options->bins};
    for (uint32_t bin = 0; bin < bins.count; bin++)
        thresholds[bin] = tr_job_threshold(job, edge(options, bin));
    /* The last bin is closed. */
    thresholds[bins.count] = tr_job_threshold(job, nextafter(options->high, INFINITY));
    if (!device->backend->histogram(device, job, &bins, thresholds, counts, error))
        return false;
    for (uint32_t bin = 0; bin < bins.count; bin++) {
        tr_table_add(&result->table, tr_cell_real(edge(options, bin)));
        tr_table_add(&result->table, tr_cell_real(edge(options, bin + 1)));
        tr_table_add(&result->table, tr_cell_unsigned(counts[bin]));
    }
    return tr_table_ok(&result->table, error);
}

bool tr_run_histogram(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_histogram_options *options = &result->request.histogram;
    tr_table_add_columns(&result->table, "from,to,count");
    if (options->has_range) {
        options->bins = options->bins ? options->bins : USUAL_BINS;
    } else {
        tr_stats_accumulator all;
        if (!tr_gather_stats(device, job, TR_AXIS_DEFAULT, &all, error))
            return false;
        if (all.count == 0) {
            tr_result_warn(result, "no pixel has a finite value, so there are no bins");
            return true;
        }
        fit_bins(job, tr_stats_min(job, &all), tr_stats_max(job, &all), options);
    }
    double *thresholds = tr_alloc(options->bins + 1, sizeof *thresholds, error);
    uint64_t *counts = tr_alloc(options->bins, sizeof *counts, error);
    const bool done =
        thresholds && counts && count_and_tabulate(device, job, thresholds, counts, result, error);
    free(thresholds);
    free(counts);
    return done;
}
