/* PNG's row filters, which no library offers apart from its own, slower, inflate. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Bytes after a row, and after the one above it, that may be read though they are not used. */
#define TR_PNG_ROW_PADDING 8

/* Restores the `length` bytes of a row in place. `step` is the bytes of a pixel, rounded up: 1, 2,
 * 3, 4, 6 or 8. False if there is no such filter. */
bool tr_png_unfilter(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length,
                     size_t step);
