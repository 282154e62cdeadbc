/* The LZW of a GIF frame. stb_image's refuses a full table that is not cleared, which GIF allows.
 */
#pragma once

#include "formats/common/input.h"

/* Decodes `count` indices, in the order stored, from the data that starts at `offset`. */
bool tr_gif_decompress(const tr_input *input, uint64_t offset, uint8_t *indices, size_t count,
                       tr_progress *progress, tr_error *error);
