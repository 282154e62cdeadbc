/* Runs any reduction that keeps an accumulator: over the region, its columns or its rows. */
#include "backends/host/internal.h"

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    tr_host_reader reader;
    const tr_host_fold *fold;
    tr_axis axis;
    uint8_t *accumulators; /* the caller's for rows, else the bands' own */
    size_t band_bytes;     /* whole cache lines, so that cores do not share one */
} folding;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const folding *work = context;
    const tr_rect region = work->reader.job->region;
    const size_t size = work->fold->kind->size;
    const bool each = work->axis == TR_AXIS_COLUMNS;
    for (uint32_t y = top; y < bottom; y++) {
        uint8_t *accumulators =
            work->accumulators +
            (work->axis == TR_AXIS_ROWS ? (y - region.y) * size : band * work->band_bytes);
        if (work->fold->add_row && !each) {
            work->fold->add_row(accumulators, &work->reader.pixels, work->fold->settings, region.x,
                                region.x + region.width, y);
            continue;
        }
        for (uint32_t x = 0; x < region.width; x += TR_RUN)
            work->fold->add(&work->reader, work->fold->settings, region.x + x, y,
                            TR_MIN(region.width - x, TR_RUN), accumulators + (each ? x * size : 0),
                            each);
    }
}

bool tr_host_run_fold(tr_device *device, const tr_job *job, const tr_host_fold *fold, tr_axis axis,
                      void *accumulators, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    const uint32_t count = tr_accumulator_count(job, axis);
    folding work = {.fold = fold, .axis = axis, .accumulators = accumulators};
    tr_accumulators_start(fold->kind, accumulators, count);
    if (!tr_host_reader_open(host, job, &work.reader, error))
        return false;
    if (axis == TR_AXIS_ROWS)
        return tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);

    work.band_bytes = tr_round_up(count * fold->kind->size, 128);
    const uint32_t bands = tr_host_band_count(job, work.band_bytes);
    work.accumulators = tr_host_scratch(host, bands * work.band_bytes, error);
    if (!work.accumulators)
        return false;
    for (uint32_t band = 0; band < bands; band++)
        tr_accumulators_start(fold->kind, work.accumulators + band * work.band_bytes, count);
    if (!tr_host_for_bands(job, bands, visit, &work, error))
        return false;
    const double began = tr_clock_ms();
    for (uint32_t band = 0; band < bands; band++)
        tr_accumulators_merge(fold->kind, accumulators, work.accumulators + band * work.band_bytes,
                              count, false);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return true;
}
