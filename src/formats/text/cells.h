/* Lines, the cells in them, and the numbers in those. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *start;
    const char *end;
} tr_span;

/* Takes the next cell off the front of `line`, without its padding and quotes. A delimiter of ' '
 * stands for any run of spaces and tabs. False once the line is used up. */
bool tr_next_cell(tr_span *line, char delimiter, tr_span *cell);

static inline bool tr_span_is_empty(tr_span span)
{
    return span.start == span.end;
}

/* Whether a program wrote the cell in place of a number that it could not show or work out, as with
 * "#####", "*****" and "#REF!". */
bool tr_is_error_cell(tr_span cell);

typedef enum {
    TR_MARK_POINT,
    TR_MARK_COMMA,
} tr_decimal_mark;

/* Reads a number, "NaN", "inf" or a spreadsheet's word for a missing value. Whichever of point and
 * comma is not the decimal mark may set thousands apart, as may an apostrophe or a no-break space;
 * so may a plain space, with `spaced_groups`. A number too large for a double is none. */
bool tr_parse_cell(tr_span cell, tr_decimal_mark mark, bool spaced_groups, double *value);
