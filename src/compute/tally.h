/* The kinds of tally, as the host starts and merges them. Both back ends use these. */
#pragma once

#include "compute/device.h"

typedef struct {
    size_t size;
    const void *empty;
    void (*merge)(void *tally, const void *other);
} tr_tally_kind;

extern const tr_tally_kind tr_normal_tally_kind, tr_stats_tally_kind, tr_spot_tally_kind,
    tr_moments_tally_kind;

void tr_tallies_start(const tr_tally_kind *kind, void *tallies, size_t count);

/* Merges `count` tallies into as many, or with `into_one` all into the first. */
void tr_tallies_merge(const tr_tally_kind *kind, void *tallies, const void *others, size_t count,
                      bool into_one);

/* Fails unless a device accounted for every pixel. Some drivers end long loops without a word. */
bool tr_check_visited(const tr_device *device, const tr_job *job, uint64_t visited,
                      tr_error *error);
