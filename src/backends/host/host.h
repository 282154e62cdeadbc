/* The device that every machine has: the reductions in threaded, vectorised C. */
#pragma once

#include "backends/device.h"
#include "model/region.h"

void tr_host_describe(tr_device_info *info);
tr_device *tr_host_open(tr_error *error);

/* Gives the measured values of a region's pixels, with NaN for those that are skipped, in parts of
 * a row. `index` counts the region's pixels in reading order. `take` is called on several threads
 * at once, for different pixels. */
typedef void tr_take_values(void *context, uint64_t index, tr_pixel_run run, const double *values);
bool tr_host_each_value(tr_device *host, const tr_job *job, const tr_region *region,
                        tr_take_values *take, void *context, tr_error *error);
