/* JPEG through libjpeg-turbo. */
#pragma once

#include "formats/format.h"

/* Decodes the reader's frame into `rows`. Missing or damaged data is an error, not a warning. */
bool tr_jpeg_turbo_read(const tr_reader *reader, const tr_rows *rows, tr_error *error);
