/* Exact percentiles, in little memory. */
#pragma once

#include "backends/device.h"

/* Gives the value at each of `count` percents, from 0 to 100 and in any order, among the job's
 * finite measured values. Between two values it interpolates as NumPy does by default. `stats` is
 * the job's own. If there are no values, each is NaN. */
bool tr_percentiles(tr_device *device, const tr_job *job, const tr_stats_accumulator *stats,
                    const double *percents, size_t count, double *values, tr_error *error);
