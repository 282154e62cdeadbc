/* stb_image, made strict: it decodes PNG, JPEG, TGA and GIF once our own code has read the header.
 */
#pragma once

#include "load/format.h"

typedef struct {
    const tr_input *input;
    uint32_t width; /* what the header said, which stb_image must find too */
    uint32_t height;
    uint32_t channels;
    bool sixteen_bits;
    uint64_t inflated_bytes; /* PNG only: the size of the filtered rows */
    tr_progress *progress;
} tr_stb_request;

/* The pixels, for the caller to free. Reading past the end of the input is an error. */
uint8_t *tr_stb_decode(const tr_stb_request *request, tr_error *error);

/* Decodes the reader's 8-bit frame into `rows`. */
bool tr_stb_read(const tr_reader *reader, const tr_rows *rows, tr_error *error);
