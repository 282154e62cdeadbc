#include "compute/tally.h"

#include <inttypes.h>

static void start_normal(void *tally)
{
    *(tr_normal_tally *)tally = (tr_normal_tally){0};
}

static void merge_normal(void *tally, const void *other, const tr_job *job)
{
    (void)job;
    tr_normal_tally_merge(tally, other);
}

const tr_tally_kind tr_normal_tally_kind = {sizeof(tr_normal_tally), start_normal, merge_normal};

void tr_tallies_start(const tr_tally_kind *kind, void *tallies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        kind->start((uint8_t *)tallies + i * kind->size);
}

void tr_tallies_merge(const tr_tally_kind *kind, void *tallies, const void *others, size_t count,
                      bool into_one, const tr_job *job)
{
    for (size_t i = 0; i < count; i++)
        kind->merge((uint8_t *)tallies + (into_one ? 0 : i * kind->size),
                    (const uint8_t *)others + i * kind->size, job);
}

bool tr_check_visited(const tr_device *device, const tr_job *job, uint64_t visited, tr_error *error)
{
    const uint64_t area = tr_rect_area(job->region);
    return visited == area || tr_fail(error, TR_ERROR_DEVICE,
                                      "%s gave a wrong answer: it read %" PRIu64 " of %" PRIu64
                                      " pixels; choose another device",
                                      device->info.id, visited, area);
}
