/* Columns of numbers that a person has typed or saved from a spreadsheet, found by their names. */
#pragma once

#include "model/table.h"

/* Reads the columns `names`, which end in NULL, into a table that starts as {0}, in that order. In
 * the file they may be in any order, among others, and below a title. Letter case and punctuation
 * do not matter, so "D x (µm)" is d_x_um. An empty cell stays empty. On failure the table is {0}.
 */
bool tr_read_named_columns(const char *path, const char *const *names, tr_table *table,
                           tr_error *error);
