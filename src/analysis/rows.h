/* Gathers the rows and warnings of a measurement's regions into its one result. */
#pragma once

#include "analysis/regions.h"
#include "operations/operation.h"

/* Fill in the first three fields and zero the rest. */
typedef struct {
    tr_result *result; /* its table has no columns until the first part comes */
    const tr_region_set *set;
    const tr_run *run;
    size_t *starts; /* of each region's rows, and then their end; NULL for rows of no one region */
    uint32_t started;
} tr_rows_gathering;

/* Takes what one region gave, in rising order of `region`, and releases `part`. A NULL part is a
 * failure, with `error` left as it is. */
bool tr_rows_add_region(tr_rows_gathering *all, uint32_t region, tr_result *part, tr_error *error);

/* The same for a part that has a row for each chosen region or, if `pooled`, rows of no one region.
 */
bool tr_rows_add_all(tr_rows_gathering *all, tr_result *part, bool pooled, tr_error *error);

/* Adds the columns roi, unit, pass and warnings, as far as they are wanted. */
bool tr_rows_finish(tr_rows_gathering *all, const tr_operation *operation, tr_error *error);

void tr_rows_clear(tr_rows_gathering *all);
