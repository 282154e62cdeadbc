/* Each band counts into a histogram of its own. */
#include "backends/host/internal.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

typedef struct {
    tr_host_reader reader;
    tr_bins bins;
    const double *thresholds;
    uint64_t *counts; /* [band][stride], with one more bin for the values outside */
    size_t stride;
} counting;

/* Also gives `count` for NaN and the infinities. */
static uint32_t search(const double *thresholds, uint32_t count, double number)
{
    if (!(isfinite(number) && number >= thresholds[0] && number < thresholds[count]))
        return count;
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (number < thresholds[middle])
            high = middle;
        else
            low = middle;
    }
    return low;
}

TR_VECTORISED static void count_run(const counting *work, const double *values, uint32_t count,
                                    uint64_t *counts)
{
    const tr_bins bins = work->bins;
    const double *thresholds = work->thresholds, last = bins.count - 1;
    int32_t guesses[TR_RUN];
    for (size_t i = 0; i < count; i++) {
        const double place = (values[i] - bins.origin) * bins.bins_per_unit;
        const double above_zero = place > 0 ? place : 0;
        guesses[i] = (int32_t)(above_zero < last ? above_zero : last);
    }
    for (size_t i = 0; i < count; i++) {
        const bool right =
            values[i] >= thresholds[guesses[i]] && values[i] < thresholds[guesses[i] + 1];
        counts[right ? (uint32_t)guesses[i] : search(thresholds, bins.count, values[i])]++;
    }
}

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const counting *work = context;
    const tr_rect region = work->reader.job->region;
    double values[TR_RUN];
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = 0; x < region.width; x += TR_RUN) {
            const uint32_t count = TR_MIN(region.width - x, TR_RUN);
            tr_host_read_values(&work->reader, region.x + x, y, count, values);
            count_run(work, values, count, work->counts + band * work->stride);
        }
}

bool tr_host_histogram(tr_device *device, const tr_job *job, const tr_bins *bins,
                       const double *thresholds, uint64_t *counts, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    counting work = {
        .bins = *bins, .thresholds = thresholds, .stride = tr_round_up(bins->count + 1, 16)};
    const size_t band_bytes = work.stride * sizeof *work.counts;
    const uint32_t bands = tr_host_band_count(job, band_bytes);
    work.counts = tr_host_scratch(host, bands * band_bytes, error);
    if (!work.counts || !tr_host_reader_open(host, job, &work.reader, error))
        return false;
    memset(work.counts, 0, bands * band_bytes);
    if (!tr_host_for_bands(job, bands, visit, &work, error))
        return false;
    for (size_t band = 0; band < bands; band++)
        for (size_t bin = 0; bin < bins->count; bin++)
            counts[bin] += work.counts[band * work.stride + bin];
    return true;
}
