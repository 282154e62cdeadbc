/* A table of one row, in which an empty cell has a reason. */
#pragma once

#include "model/result.h"

#define TR_COLUMN_NOTES                                                                            \
    {                                                                                              \
        "notes", "Notes", "", .help = "Why each empty cell is empty."                              \
    }

typedef struct {
    const char *name; /* of a declared column */
    double value;
    const char *why_empty; /* a literal; used only if the value is not finite */
    double physical;       /* for the column's twin in the scale's unit, if the table has one */
} tr_entry;

/* Fills the row of a table that has its columns, and the result's reasons. The column `notes` gives
 * each reason once, after the first entry that it applies to. */
bool tr_add_single_row(tr_result *result, const tr_entry *entries, size_t count, tr_error *error);
