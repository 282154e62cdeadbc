/* A growing string. Appends never fail on the spot: check tr_text_ok() once, at the end. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Starts as {0}. `data` is NULL until the first append, and NUL-terminated after it. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
    bool out_of_memory;
} tr_text;

void tr_text_append_bytes(tr_text *text, const char *bytes, size_t length);
void tr_text_append(tr_text *text, const char *string);
void tr_text_append_char(tr_text *text, char character);

/* Not for floating-point numbers in files: printf follows the locale. See base/number.h. */
void tr_text_printf(tr_text *text, const char *format, ...) TR_PRINTF(2);

bool tr_text_ok(const tr_text *text, tr_error *error);

/* Frees the data and leaves {0}. */
void tr_text_clear(tr_text *text);

/* The bytes in the UTF-8 character at `string`, or 0 if it is not valid there. */
size_t tr_utf8_length(const char *string);
