/* Someone's text, written so that it stays text. */
#pragma once

#include "base/text.h"

/* The next character of `*text`, which then moves on, as valid UTF-8. A stray byte becomes \xNN. */
const char *tr_next_character(const char **text, char buffer[8]);

/* The same, and a control character becomes \xNN too. */
const char *tr_next_printable(const char **text, char buffer[8]);

/* Appends text so that it cannot steer a terminal: control characters and bytes that are not UTF-8
 * become \xNN. */
void tr_append_printable(tr_text *out, const char *text);

/* Appends a JSON string, with its quotes. */
void tr_json_string(tr_text *out, const char *text);
