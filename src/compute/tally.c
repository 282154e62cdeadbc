#include "compute/tally.h"

#include <inttypes.h>
#include <string.h>

static void merge_normal(void *tally, const void *other)
{
    tr_normal_tally_merge(tally, other);
}

static void merge_stats(void *tally, const void *other)
{
    tr_stats_tally_merge(tally, *(const tr_stats_tally *)other);
}

static void merge_spot(void *tally, const void *other)
{
    tr_spot_tally_merge(tally, other);
}

static void merge_moments(void *tally, const void *other)
{
    tr_moments_tally_merge(tally, other);
}

static const tr_moments_tally no_moments;
static const tr_normal_tally no_normals;
static const tr_stats_tally no_values;
static const tr_spot_tally no_spot = {.left = UINT32_MAX, .top = UINT32_MAX};

const tr_tally_kind tr_normal_tally_kind = {sizeof no_normals, &no_normals, merge_normal};
const tr_tally_kind tr_stats_tally_kind = {sizeof no_values, &no_values, merge_stats};
const tr_tally_kind tr_spot_tally_kind = {sizeof no_spot, &no_spot, merge_spot};
const tr_tally_kind tr_moments_tally_kind = {sizeof no_moments, &no_moments, merge_moments};

void tr_tallies_start(const tr_tally_kind *kind, void *tallies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)tallies + i * kind->size, kind->empty, kind->size);
}

void tr_tallies_merge(const tr_tally_kind *kind, void *tallies, const void *others, size_t count,
                      bool into_one)
{
    for (size_t i = 0; i < count; i++)
        kind->merge((uint8_t *)tallies + (into_one ? 0 : i * kind->size),
                    (const uint8_t *)others + i * kind->size);
}

bool tr_check_visited(const tr_device *device, const tr_job *job, uint64_t visited, tr_error *error)
{
    const uint64_t area = tr_rect_area(job->region);
    return visited == area || tr_fail(error, TR_ERROR_DEVICE,
                                      "%s gave a wrong answer: it read %" PRIu64 " of %" PRIu64
                                      " pixels; choose another device",
                                      device->info.id, visited, area);
}
