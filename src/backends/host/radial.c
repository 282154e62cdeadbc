/* Each band accumulators its pixels into rings of its own. */
#include "backends/host/internal.h"

#include <math.h>

typedef struct {
    tr_host_reader reader;
    tr_rings rings;
    tr_stats_accumulator *accumulators; /* [band][ring] */
} ringing;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const ringing *work = context;
    const tr_rings rings = work->rings;
    const tr_rect region = work->reader.job->region;
    tr_stats_accumulator *accumulators = work->accumulators + (size_t)band * rings.count;
    double values[TR_RUN];
    for (int32_t y = (int32_t)top; y < (int32_t)bottom; y++) {
        uint32_t ring = (uint32_t)sqrt(tr_rings_square(&rings, region.x, y));
        for (uint32_t x = 0; x < region.width; x += TR_RUN) {
            const uint32_t count = TR_MIN(region.width - x, TR_RUN);
            tr_host_read_values(&work->reader, region.x + x, y, count, values);
            for (uint32_t i = 0; i < count; i++) {
                ring = tr_ring_near(ring, tr_rings_square(&rings, region.x + (int32_t)(x + i), y));
                tr_stats_accumulator_add(&accumulators[ring - rings.first], values[i], 0);
            }
        }
    }
}

bool tr_host_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                    tr_stats_accumulator *accumulators, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    const size_t band_bytes = rings->count * sizeof *accumulators;
    const uint32_t bands = tr_host_band_count(job, band_bytes);
    ringing work = {.rings = *rings,
                    .accumulators = tr_host_scratch(host, bands * band_bytes, error)};
    if (!work.accumulators || !tr_host_reader_open(host, job, &work.reader, error))
        return false;
    tr_accumulators_start(&tr_stats_accumulator_kind, work.accumulators,
                          (size_t)bands * rings->count);
    if (!tr_host_for_bands(job, bands, visit, &work, error))
        return false;
    for (size_t band = 0; band < bands; band++)
        tr_accumulators_merge(&tr_stats_accumulator_kind, accumulators,
                              work.accumulators + band * rings->count, rings->count, false);
    return true;
}
