/* The kinds of accumulator, as the host starts and merges them. Both back ends use these. */
#pragma once

#include "backends/device.h"

typedef struct {
    size_t size;
    const void *empty;
    void (*merge)(void *accumulator, const void *other);
} tr_accumulator_kind;

extern const tr_accumulator_kind tr_normal_accumulator_kind, tr_stats_accumulator_kind,
    tr_spot_accumulator_kind, tr_moments_accumulator_kind;

void tr_accumulators_start(const tr_accumulator_kind *kind, void *accumulators, size_t count);

/* Merges `count` accumulators into as many, or with `into_one` all into the first. */
void tr_accumulators_merge(const tr_accumulator_kind *kind, void *accumulators, const void *others,
                           size_t count, bool into_one);

/* Adds so many rings' sums to their accumulators. */
void tr_add_ring_sums(tr_stats_accumulator *accumulators, const tr_ring_sum *sums, size_t count);

/* Fails unless a device accounted for every pixel. Some drivers end long loops without a word. */
bool tr_check_visited(const tr_device *device, const tr_job *job, uint64_t visited,
                      tr_error *error);

/* The same for any number of pixels. */
bool tr_check_visited_of(const tr_device *device, uint64_t area, uint64_t visited, tr_error *error);
