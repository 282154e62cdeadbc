#include "backends/accumulator.h"

#include <inttypes.h>
#include <string.h>

static void merge_normal(void *accumulator, const void *other)
{
    tr_normal_accumulator_merge(accumulator, other);
}

static void merge_stats(void *accumulator, const void *other)
{
    tr_stats_accumulator_merge(accumulator, *(const tr_stats_accumulator *)other);
}

static void merge_spot(void *accumulator, const void *other)
{
    tr_spot_accumulator_merge(accumulator, other);
}

static void merge_moments(void *accumulator, const void *other)
{
    tr_moments_accumulator_merge(accumulator, other);
}

static const tr_moments_accumulator no_moments;
static const tr_normal_accumulator no_normals;
static const tr_stats_accumulator no_values;
static const tr_spot_accumulator no_spot = {.left = UINT32_MAX, .top = UINT32_MAX};

const tr_accumulator_kind tr_normal_accumulator_kind = {sizeof no_normals, &no_normals,
                                                        merge_normal};
const tr_accumulator_kind tr_stats_accumulator_kind = {sizeof no_values, &no_values, merge_stats};
const tr_accumulator_kind tr_spot_accumulator_kind = {sizeof no_spot, &no_spot, merge_spot};
const tr_accumulator_kind tr_moments_accumulator_kind = {sizeof no_moments, &no_moments,
                                                         merge_moments};

void tr_accumulators_start(const tr_accumulator_kind *kind, void *accumulators, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)accumulators + i * kind->size, kind->empty, kind->size);
}

void tr_accumulators_merge(const tr_accumulator_kind *kind, void *accumulators, const void *others,
                           size_t count, bool into_one)
{
    for (size_t i = 0; i < count; i++)
        kind->merge((uint8_t *)accumulators + (into_one ? 0 : i * kind->size),
                    (const uint8_t *)others + i * kind->size);
}

void tr_add_ring_sums(tr_stats_accumulator *accumulators, const tr_ring_sum *sums, size_t count)
{
    for (size_t ring = 0; ring < count; ring++) {
        tr_wide_sum_merge(&accumulators[ring].sum, &(tr_wide_sum){sums[ring].sum, 0});
        accumulators[ring].count += (uint64_t)sums[ring].count;
    }
}

bool tr_check_visited(const tr_device *device, const tr_job *job, uint64_t visited, tr_error *error)
{
    return tr_check_visited_of(device, tr_rect_area(job->region), visited, error);
}

bool tr_check_visited_of(const tr_device *device, uint64_t area, uint64_t visited, tr_error *error)
{
    return visited == area || tr_fail(error, TR_ERROR_DEVICE,
                                      "%s gave a wrong answer: it read %" PRIu64 " of %" PRIu64
                                      " pixels; choose another device",
                                      device->info.id, visited, area);
}
