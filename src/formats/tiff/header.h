/* The tags of a TIFF directory as rows of a header. An EXIF block is a small TIFF without pixels.
 */
#pragma once

#include "formats/common/header.h"
#include "formats/common/input.h"

/* Adds those of the directory at this offset, and of its EXIF and GPS directories. */
bool tr_tiff_add_header(const tr_input *input, uint64_t directory, tr_table *header,
                        tr_error *error);

/* The block starts with its byte order, or with "Exif" and two zeros before that. */
bool tr_exif_add_header(const uint8_t *exif, size_t length, tr_table *header, tr_error *error);
