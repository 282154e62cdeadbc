/* What a PNG's chunks of metadata say, as rows of a header. */
#pragma once

#include "formats/format.h"

/* `data` has a zero after its `length` bytes. A chunk of any other type adds nothing. */
bool tr_png_add_header(const char *type, const uint8_t *data, size_t length, tr_table *header,
                       tr_error *error);
