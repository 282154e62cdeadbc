/* The table of operations. It drives the commands, their help and the conformance tests. */
#pragma once

#include "compute/device.h"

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

tr_operation_run tr_run_profile, tr_run_normal;

/* Adds the column `position_UNIT`, and its cell for a column or row. Neither does anything unless
 * the request has a scale. */
void tr_add_position_column(tr_result *result);
void tr_add_position_cell(tr_result *result, tr_axis axis, uint32_t index);
