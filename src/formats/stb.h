/* stb_image, made strict: it decodes PNG and TGA once our own code has read the header. */
#pragma once

#include "formats/format.h"

/* stb_image counts bytes in an int, and doubles some counts. */
#define TR_STB_MOST_BYTES (UINT64_C(1) << 30)

typedef struct {
    const uint8_t *header; /* optional, and under 128 bytes: what stb_image sees before the input */
    size_t header_bytes;
    const tr_input *input;
    uint64_t offset;
    uint32_t width; /* what the header said, which stb_image must find too */
    uint32_t height;
    uint32_t channels;
    bool sixteen_bits;
    uint64_t inflated_bytes; /* PNG only: the size of the filtered rows */
    tr_progress *progress;
} tr_stb_request;

/* The pixels, for the caller to free. Reading past the end of the input is an error. */
uint8_t *tr_stb_decode(const tr_stb_request *request, tr_error *error);

/* Moves a whole decoded frame into `rows` and frees it. False if `pixels` is NULL. */
bool tr_stb_deliver(uint8_t *pixels, const tr_reader *reader, const tr_rows *rows);
