/* Each band counts into histograms of its own. */
#include "backends/host/internal.h"

#include "backends/bins.h"
#include "base/memory.h"

#include <string.h>

typedef struct {
    tr_host_reader reader;
    const tr_bins *bins;
    tr_bin_rule rule;
    const double *thresholds;
    tr_bin_copies copies;
    uint32_t *counts; /* the copies of each band */
} counting;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const counting *work = context;
    const tr_rect region = work->reader.job->region;
    for (uint32_t y = top; y < bottom; y++)
        work->reader.loops->count_row(&work->reader.pixels, work->bins, &work->rule,
                                      work->thresholds, region.x, region.x + region.width, y,
                                      work->counts + (size_t)band * work->copies.words,
                                      work->copies.apart);
}

bool tr_host_histogram(tr_device *device, const tr_job *job, const tr_bins *bins,
                       const double *thresholds, uint64_t *counts, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    counting work = {.bins = bins,
                     .rule = tr_bin_rule_for(job, bins, thresholds),
                     .thresholds = thresholds,
                     .copies = tr_bin_copies_for(bins)};
    const size_t band_bytes = work.copies.words * sizeof *work.counts;
    /* The largest image has one pixel more than 32 bits can count. */
    const uint32_t bands =
        TR_MAX(tr_host_band_count(job, band_bytes), tr_rect_area(job->region) > UINT32_MAX ? 2 : 1);
    work.counts = tr_host_scratch(host, bands * band_bytes, error);
    if (!work.counts || !tr_host_reader_open(host, job, &work.reader, error))
        return false;
    memset(work.counts, 0, bands * band_bytes);
    if (!tr_host_for_bands(job, bands, visit, &work, error))
        return false;
    tr_bins_add_copies(bins, work.counts, bands, counts);
    return true;
}
