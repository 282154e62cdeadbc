/* Makes a zip archive in memory. The same files always give the same bytes. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Appends the name, in UTF-8, and the content of file number `index` to two empty texts. */
typedef bool tr_zip_entry(const void *context, uint32_t index, tr_text *name, tr_text *content,
                          tr_error *error);

/* Fills an empty text with `count` files. The comment is its last bytes. */
bool tr_zip_write(tr_zip_entry *entry, const void *context, uint32_t count, const char *comment,
                  tr_text *out, tr_error *error);
