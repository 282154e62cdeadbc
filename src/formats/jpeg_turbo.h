/* JPEG through libjpeg-turbo. */
#pragma once

#include "formats/format.h"

/* Decodes the reader's frame into `rows`. Missing or damaged data is an error, not a warning. */
bool tr_jpeg_turbo_read(const tr_reader *reader, const tr_rows *rows, tr_error *error);

/* The same rows, a band at a time. */
bool tr_jpeg_turbo_scan(const tr_reader *reader, const tr_band_sink *sink, tr_error *error);
