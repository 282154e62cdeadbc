/* The first pass over a text file: where its matrix is, and how its numbers are written. */
#pragma once

#include "base/progress.h"
#include "formats/text/cells.h"

typedef struct {
    tr_span text;
    size_t number; /* in the file, from 1 */
    size_t cells;
} tr_text_row;

typedef struct {
    char delimiter;
    tr_decimal_mark mark;
    tr_text_row *rows; /* for the caller to free, even after a failure */
    size_t row_count;
    size_t first_column; /* those before it hold labels or nothing */
    size_t end_column;
    bool has_labels;
    bool has_long_integer; /* one that a double may round */
    size_t lines_above;    /* of text, skipped */
    size_t lines_below;
    size_t empty_rows; /* of delimiters alone, between the others */
} tr_text_layout;

/* Fills a zeroed layout, or names the line that makes the matrix ragged, ambiguous or no matrix. */
bool tr_find_text_layout(const char *text, tr_text_layout *layout, tr_progress *progress,
                         tr_error *error);

/* Reads a cell as the layout found them written. An empty one is NaN. */
bool tr_text_layout_parse(const tr_text_layout *layout, tr_span cell, double *value);
