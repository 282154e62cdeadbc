/* Where the rows of a pinned table fall among those of a measured one. */
#pragma once

#include "model/table.h"

/* The column position_UNIT, or -1. */
int32_t tr_physical_column(const tr_table *table);

/* The physical position of pixel x along a table's axis is origin + step × x. */
typedef struct {
    double origin;
    double step; /* NaN if the table does not say */
} tr_physical_line;

tr_physical_line tr_physical_line_of(const tr_table *table);

/* Fails if the tables run along different axes or, unless `from_start`, if both have a scale and
 * one's unit cannot be turned into the other's. */
bool tr_can_line_up(const tr_table *measured, const tr_table *pinned, bool from_start,
                    tr_error *error);

/* The position of each pinned row, in the measured table's pixels, for the caller to free. */
double *tr_line_up(const tr_table *measured, const tr_table *pinned, bool from_start,
                   tr_error *error);

/* Whether two positions differ by no more than rounding. */
bool tr_same_position(double first, double second);
