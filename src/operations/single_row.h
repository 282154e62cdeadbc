/* A table of one row, in which an empty cell has a reason. */
#pragma once

#include "model/result.h"

typedef struct {
    const char *name;
    double value;
    const char *why_empty; /* a literal; used only if the value is not finite */
} tr_entry;

/* Fills the result's table and reasons: the entries, a column `notes` that gives each reason once,
 * and then, if the request has a scale, the `physical` entries with its unit after their names. */
bool tr_fill_single_row(tr_result *result, const tr_entry *entries, size_t count,
                        const tr_entry *physical, size_t physical_count, tr_error *error);

typedef struct {
    const tr_entry *entries;
    size_t count;
    const tr_entry *physical;
    size_t physical_count;
} tr_entry_group;

/* The same, with further groups of columns after all those of the first, which has the `notes` for
 * them all. Columns that are added in this way leave the released ones in their places. */
bool tr_fill_row_groups(tr_result *result, const tr_entry_group *groups, size_t count,
                        tr_error *error);
