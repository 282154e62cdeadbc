/* Statistics from a device, and the numbers and cells that several operations make of them. */
#pragma once

#include "backends/device.h"
#include "model/table.h"

/* Statistics of the job's pixels, or of each column or row, checked for having seen them all. */
bool tr_gather_stats(tr_device *device, const tr_job *job, tr_axis axis,
                     tr_stats_accumulator *accumulators, tr_error *error);
bool tr_check_stats(const tr_device *device, const tr_job *job,
                    const tr_stats_accumulator *accumulators, uint32_t count, tr_error *error);

/* The same for each of many regions, in one pass, for the caller to free. */
tr_region_accumulator *tr_gather_regions(tr_device *device, const tr_job *job,
                                         const tr_regions *regions, bool with_centroids,
                                         tr_error *error);

/* Measured values; NaN if there are too few. */
double tr_stats_mean(const tr_job *job, const tr_stats_accumulator *stats);
double tr_stats_min(const tr_job *job, const tr_stats_accumulator *stats);
double tr_stats_max(const tr_job *job, const tr_stats_accumulator *stats);
double tr_stats_sd(const tr_job *job, const tr_stats_accumulator *stats);

/* Add the cells sum, mean and count; and min, max and sd. */
void tr_add_sum_cells(tr_table *table, const tr_job *job, const tr_stats_accumulator *stats);
void tr_add_spread_cells(tr_table *table, const tr_job *job, const tr_stats_accumulator *stats);
