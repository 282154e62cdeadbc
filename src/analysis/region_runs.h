/* Runs an operation on a measurement's regions, and adds the warnings that every operation shares.
 */
#pragma once

#include "analysis/pixels.h"
#include "operations/operation.h"

/* `run` is for all the set's regions. `result` is empty, and gets the finished table. A stream
 * gives the number of saturated pixels in `streamed_saturated`, once it has been read; otherwise
 * that is NULL. */
bool tr_run_regions(tr_pixel_caches *caches, const tr_operation *operation, tr_run *run,
                    const tr_region_set *set, const uint64_t *streamed_saturated, tr_result *result,
                    tr_error *error);
