/* Whether the bytes of a tile hold its pixels and no more. CFITSIO's decompressors take that on
 * trust: given damage, they run past their buffers, never end, or make pixels up. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t length;
    uint32_t pixels;
} tr_fits_stream;

/* Each sets `sound`, and fails only for want of memory. */

/* A pixel may take either of the two sizes. */
bool tr_fits_check_gzip(const tr_fits_stream *stream, size_t pixel_bytes, size_t other_bytes,
                        bool *sound, tr_error *error);
bool tr_fits_check_hcompress(const tr_fits_stream *stream, uint32_t coefficient_bits, bool *sound,
                             tr_error *error);

/* `pixel_bytes` is 1, 2 or 4, and a block has at least one pixel. */
bool tr_fits_is_rice(const tr_fits_stream *stream, uint32_t pixel_bytes, uint32_t block_pixels);
bool tr_fits_is_plio(const tr_fits_stream *stream);
