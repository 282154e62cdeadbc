/* Numbers and devices as the window writes them, in the user's locale. Files never go through here.
 */
#pragma once

#include "analysis/evaluator.h"

#include <glib.h>

/* Returned by value, so `tr_say_value(v).text` can be passed straight to printf. */
typedef struct {
    char text[64];
} tr_words;

tr_words tr_say(const char *format, ...) TR_PRINTF(1);

/* The numbers below are a dash if they are NaN. A whole number has every digit, others seven;
 * from a million they are rounded to whole ones, and grouped in threes. */
tr_words tr_say_value(double value);
tr_words tr_say_fixed(double value, int decimals, const char *unit);

/* An exact sum keeps every digit. The second is for a one-row result, which may be NULL. */
tr_words tr_say_exactly(tr_cell cell);
tr_words tr_say_cell(const tr_result *result, const char *column);

/* Any cell, with a real number rounded to so many digits but never into its whole part. If there is
 * a standard error, the value is rounded to two digits of that instead. */
tr_words tr_say_with_error(tr_cell cell, double error, int digits);

/* Three significant digits. */
tr_words tr_say_rounded(double value, const char *unit);
tr_words tr_say_duration(double milliseconds);

/* "GPU", "CPU", "Host". */
const char *tr_say_device_kind(tr_device_kind kind);

/* The same, with the number of its id if there are several of the kind. */
tr_words tr_say_device(const tr_device_list *devices, uint32_t index);

/* A warning or a cause from the core, fit to stand alone: with a capital, and no line break before
 * a per cent sign. The caller frees this and the next. */
char *tr_sentence(const char *cause);

/* Each of a result's warnings as such a sentence, on a line of its own. */
char *tr_say_warnings(const tr_result *result);

/* The unit of values as people read it, or "", with a word if they are an estimated luminance. */
tr_words tr_say_value_unit(const char *unit, bool is_estimate);

/* A value with that unit after it, if there is one. */
tr_words tr_say_in(tr_words value, const char *unit);

/* A scale's unit, with µ for u. */
const char *tr_say_unit(const tr_scale *scale);

/* The warnings of many frames. Of those that differ only in their numbers, the first is kept and
 * the others are counted. Starts as {0}. */
typedef struct {
    GHashTable *kinds;
    GString *text;
    guint repeats;
} tr_warning_digest;

void tr_warning_digest_add(tr_warning_digest *digest, const char *place, const char *warning);

/* A line for each kind, for the caller to free, or NULL if there were none. Leaves {0}. */
char *tr_warning_digest_finish(tr_warning_digest *digest);
