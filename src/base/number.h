/* Numbers to and from text, the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TR_NUMBER_SIZE 32

/* Writes the fewest digits that read back to `value`, with an exponent only below 1e-4 and from
 * 1e16. Returns `text`. */
char *tr_format_double(double value, char text[TR_NUMBER_SIZE]);

/* Writes the digits, and returns how many. */
size_t tr_format_unsigned(uint64_t value, char text[TR_NUMBER_SIZE]);

/* strtod, with a decimal point whatever the locale. */
double tr_strtod(const char *text, char **end);

/* True if the whole of `text` is one finite number, or one decimal integer from `low` to `high`. */
bool tr_parse_double(const char *text, double *value);
bool tr_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value);

/* The same for a width and a height from 1 to `most`, as in 640x480. */
bool tr_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height);
