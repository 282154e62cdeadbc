/* Where a text file's matrix is, and how its numbers are written. */
#pragma once

#include "base/error.h"
#include "formats/text/cells.h"

typedef struct {
    tr_span text;
    size_t number; /* in the file, from 1 */
    size_t cells;
} tr_text_row;

/* What stands at the top left. Anything but a cell is right only if positions follow it. */
typedef enum {
    TR_CORNER_CELL,
    TR_CORNER_LABEL,  /* a word, such as "y/x" */
    TR_CORNER_ABSENT, /* the first row is one cell short */
} tr_text_corner;

typedef struct {
    char delimiter;
    tr_decimal_mark mark;
    tr_text_row *rows; /* for the caller to free, even after a failure */
    size_t row_count;
    size_t first_column; /* those before it hold labels or nothing */
    size_t end_column;
    tr_span heading; /* the last line of text, or else comment, above the rows; may be NULL */
    tr_text_corner corner;
    tr_span corner_label;
    bool has_labels;
    bool first_row_unlabelled;
    bool margin_dropped;   /* empty outer columns that nothing explains */
    bool margin_kept;      /* the same, in a matrix that has other empty cells */
    bool has_long_integer; /* one that a double may round */
    size_t lines_above;    /* of text, skipped */
    size_t lines_below;
    size_t empty_rows; /* of delimiters alone, that may be pixels */
} tr_text_layout;
