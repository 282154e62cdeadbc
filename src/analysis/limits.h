/* Limits on a table's columns, which give each row a verdict. */
#pragma once

#include "analysis/regions.h"
#include "model/table.h"

extern const tr_parameter tr_parameter_limit;

/* `[ROI:]COLUMN=LO..HI`. The texts point into the argument's, and do not end in NUL. */
typedef struct {
    const char *roi, *column; /* the first is NULL for every region */
    size_t roi_length, column_length;
    double low, high; /* infinite where left out */
} tr_limit;

/* Of an argument for tr_parameter_limit. */
tr_limit tr_limit_of(const tr_argument *argument);

/* Clears `passes` for each row that is outside a limit or is empty there. The rows of region i run
 * from `starts[i]` up to `starts[i + 1]`; `starts` is NULL if the rows are of no one region. An
 * unknown column or region is TR_ERROR_USAGE, as is a region that `chosen` leaves out. */
bool tr_apply_limits(const tr_arguments *arguments, const tr_table *table, const tr_region_set *set,
                     const size_t *starts, const bool *chosen, bool *passes, tr_error *error);
