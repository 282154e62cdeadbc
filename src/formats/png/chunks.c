#include "formats/png/chunks.h"

#include <libdeflate.h>

bool tr_png_next_chunk(tr_cursor *cursor, tr_png_chunk *chunk, tr_error *error)
{
    uint8_t start[8];
    if (!tr_cursor_read(cursor, start, sizeof start, error))
        return false;
    *chunk = (tr_png_chunk){.offset = cursor->position, .length = tr_get_be(start, 4)};
    memcpy(chunk->type, start + 4, 4);
    if (strspn(chunk->type, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") != 4)
        return tr_fail_damaged(error, "PNG", "a chunk has no name");
    cursor->position += (uint64_t)chunk->length + 4;
    return tr_input_require(cursor->input, cursor->position, 0, error);
}

bool tr_png_has_checksum(const tr_png_chunk *chunk, const uint8_t *data, const uint8_t *stored)
{
    return libdeflate_crc32(libdeflate_crc32(0, chunk->type, 4), data, chunk->length) ==
           tr_get_be(stored, 4);
}

bool tr_png_read_chunk(const tr_input *input, const tr_png_chunk *chunk, uint8_t *data,
                       tr_error *error)
{
    uint8_t stored[4];
    if (!tr_input_read(input, chunk->offset, data, chunk->length, error) ||
        !tr_input_read(input, chunk->offset + chunk->length, stored, sizeof stored, error))
        return false;
    return tr_png_has_checksum(chunk, data, stored) ||
           tr_fail_damaged(error, "PNG", "the checksum of its %s chunk is wrong", chunk->type);
}
