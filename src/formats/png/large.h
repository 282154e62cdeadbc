/* A PNG beyond what stb_image can decode, through libpng. */
#pragma once

#include "formats/format.h"

/* Decodes the reader's frame into `rows`, with its stored values. A palette image gives one byte of
 * index a pixel, at the start of each row. */
bool tr_png_read_large(const tr_reader *reader, const tr_rows *rows, tr_error *error);
