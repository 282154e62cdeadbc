/* Cuts regions into slices of about equal work. The cut depends only on the regions, and a region's
 * slices are merged in order, so float sums are the same from run to run. */
#pragma once

#include "backends/job.h"
#include "model/region.h"

#define TR_SLICE_RUNS 1024

/* Every region's slices in turn, for the caller to free; there must be a region. An empty region
 * has one slice too. A slice ends at TR_SLICE_RUNS runs, or with the run that brings it to
 * `pixels`. */
tr_slice *tr_slices_cut(const tr_regions *regions, uint32_t pixels, size_t *count, tr_error *error);

uint64_t tr_slices_pixels(const tr_slice *slices, size_t count);

/* Merges the slices' accumulators into their regions'. With `starting`, a region's first slice
 * replaces whatever its accumulator held. Returns how many pixels they account for. */
uint64_t tr_slices_merge(const tr_job *job, const tr_slice *slices,
                         const tr_region_accumulator *partials, size_t count, bool starting,
                         tr_region_accumulator *accumulators);
