/* The chunks that a PNG is made of. */
#pragma once

#include "formats/format.h"

#include <string.h>

#define TR_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define TR_PNG_SIGNATURE_BYTES 8

typedef struct {
    uint64_t offset; /* of the data */
    uint32_t length;
    char type[5];
} tr_png_chunk;

static inline bool tr_png_is(const tr_png_chunk *chunk, const char *type)
{
    return strcmp(chunk->type, type) == 0;
}

/* Describes the chunk at the cursor, and moves past it. It fails if the file ends within it. */
bool tr_png_next_chunk(tr_cursor *cursor, tr_png_chunk *chunk, tr_error *error);

/* Whether the four bytes at `stored` are the checksum of a chunk with this data. */
bool tr_png_has_checksum(const tr_png_chunk *chunk, const uint8_t *data, const uint8_t *stored);

/* Reads a chunk's data, and fails if its checksum is wrong. */
bool tr_png_read_chunk(const tr_input *input, const tr_png_chunk *chunk, uint8_t *data,
                       tr_error *error);
