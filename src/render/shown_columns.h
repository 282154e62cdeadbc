/* A result's columns as a person reads them: with titles and units, and each quantity once. */
#pragma once

#include "operations/operation.h"

typedef struct {
    uint32_t index;        /* in the table; with a scale, that of the column in the scale's unit */
    int32_t error_index;   /* of its standard error, or -1 */
    const char *title;     /* lives as long as the result */
    const char *help;      /* or NULL */
    const char *why_empty; /* or NULL */
    char unit[96];
} tr_shown_column;

/* Fills `shown` and returns the count. The columns in `leading`, which has spaces between their
 * names, come first and in that order, and `leading_count` is how many of them the table has. */
size_t tr_shown_columns(const tr_operation *operation, const tr_result *result, const char *leading,
                        tr_shown_column shown[TR_MAX_COLUMNS], size_t *leading_count);

/* One column as the table has it, without its twin in the scale's unit and without its error. */
tr_shown_column tr_shown_column_alone(const tr_operation *operation, const tr_result *result,
                                      uint32_t index);

/* A scale's unit with its own sign, such as µm for um. */
const char *tr_shown_unit(const tr_scale *scale);
