/* The table of operations. It drives the commands, their help and the conformance tests. */
#pragma once

#include "backends/device.h"

/* Reduces the job's pixels as result->request says, and fills the result's table and warnings. It
 * writes the defaults that it chose back into that request. */
typedef bool tr_operation_run(tr_device *device, const tr_job *job, tr_result *result,
                              tr_error *error);

typedef struct {
    const char *name;
    const char *summary;
    const char *columns; /* for help: the table's own names depend on the request */
    tr_operation_run *run;
    double host_ns_per_pixel; /* roughly, on one core, for choosing a device */
} tr_operation;

extern const tr_operation tr_operations[TR_OP_COUNT];

#define TR_STATS_COLUMNS "count,skipped,sum,mean,sd,min,min_x,min_y,max,max_x,max_y"
#define TR_SPOT_COLUMNS                                                                            \
    "count,sum,mean,centroid_x,centroid_y,left,top,width,height,start_x,start_y,above"

tr_operation_run tr_run_profile, tr_run_stats, tr_run_histogram, tr_run_any, tr_run_spot,
    tr_run_normal, tr_run_answer, tr_run_beam, tr_run_uniformity;

/* The profiles that tr_run_profile hands on. */
tr_operation_run tr_run_line, tr_run_radial;

/* Statistics of the region, or of each column or row, checked for having seen every pixel. */
bool tr_gather_stats(tr_device *device, const tr_job *job, tr_axis axis,
                     tr_stats_accumulator *accumulators, tr_error *error);

bool tr_check_stats(const tr_device *device, const tr_job *job,
                    const tr_stats_accumulator *accumulators, uint32_t count, tr_error *error);

/* Add the cells min, max and sd; and sum, mean and count, with those after them if `spread`. */
void tr_add_spread_cells(tr_table *table, const tr_job *job,
                         const tr_stats_accumulator *accumulator);
void tr_add_accumulator_cells(tr_table *table, const tr_job *job,
                              const tr_stats_accumulator *accumulator, bool spread);

/* Measured values from such an accumulator; NaN if it has too few. */
double tr_stats_min(const tr_job *job, const tr_stats_accumulator *accumulator);
double tr_stats_max(const tr_job *job, const tr_stats_accumulator *accumulator);
double tr_stats_sd(const tr_job *job, const tr_stats_accumulator *accumulator);

/* Adds the column `position_UNIT`, and its cell for a column or row. Neither does anything unless
 * the request has a scale. */
void tr_add_position_column(tr_result *result);
void tr_add_position_cell(tr_result *result, tr_axis axis, uint32_t index);
