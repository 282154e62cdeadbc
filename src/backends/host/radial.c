/* Each band adds its pixels to rings of its own. */
#include "backends/host/internal.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum {
    RINGS_PER_MERGE = 256,
};

typedef struct {
    tr_host_reader reader;
    const tr_rings *rings;
    uint32_t bands;
    size_t band_bytes;
    uint8_t *memory; /* for each band, accumulators if the spread is wanted, and otherwise sums */
    tr_stats_accumulator *accumulators;
} ringing;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const ringing *work = context;
    const tr_host_reader *reader = &work->reader;
    const tr_rect region = reader->job->region;
    void *mine = work->memory + band * work->band_bytes;
    if (top == tr_host_band_top(reader->job, band, work->bands))
        memset(mine, 0, work->band_bytes);
    for (uint32_t y = top; y < bottom; y++)
        if (work->rings->with_spread)
            reader->loops->ring_stats_add_row(mine, &reader->pixels, work->rings, region.x,
                                              region.x + region.width, y);
        else
            reader->loops->rings_add_row(mine, &reader->pixels, work->rings, region.x,
                                         region.x + region.width, y);
    if (!work->rings->with_spread && bottom == tr_host_band_top(reader->job, band + 1, work->bands))
        reader->loops->rings_finish(mine, &reader->pixels, work->rings);
}

static void merge_rings(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    const ringing *work = context;
    const size_t first = (size_t)task * RINGS_PER_MERGE;
    const size_t count = TR_MIN(work->rings->count - first, RINGS_PER_MERGE);
    for (size_t band = 0; band < work->bands; band++) {
        const void *theirs = work->memory + band * work->band_bytes;
        if (work->rings->with_spread)
            tr_accumulators_merge(&tr_stats_accumulator_kind, work->accumulators + first,
                                  (const tr_stats_accumulator *)theirs + first, count, false);
        else
            tr_add_ring_sums(work->accumulators + first, (const tr_ring_sum *)theirs + first,
                             count);
    }
}

bool tr_host_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                    tr_stats_accumulator *accumulators, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    const size_t size = rings->with_spread ? sizeof *accumulators : sizeof(tr_ring_sum);
    ringing work = {.rings = rings,
                    .band_bytes = tr_round_up((rings->count + 1) * size, 128),
                    .accumulators = accumulators};
    work.bands = tr_host_band_count(job, work.band_bytes);
    work.memory = tr_host_scratch(host, work.bands * work.band_bytes, error);
    if (!work.memory || !tr_host_reader_open(host, job, &work.reader, error) ||
        !tr_host_for_bands(job, work.bands, visit, &work, error))
        return false;
    const double began = tr_clock_ms();
    tr_host_for_tasks(job, (uint32_t)tr_divide_up(rings->count, RINGS_PER_MERGE), merge_rings,
                      &work);
    for (size_t band = 0; !rings->with_spread && band < work.bands; band++) {
        const tr_ring_sum *sums = (const tr_ring_sum *)(work.memory + band * work.band_bytes);
        accumulators->skipped += (uint64_t)sums[rings->count].count;
    }
    job->timing->kernel_ms += tr_clock_ms() - began;
    return true;
}
