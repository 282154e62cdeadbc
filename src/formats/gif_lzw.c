#include "formats/gif_lzw.h"

#include "formats/format.h"

#define MOST_CODE_BITS 12
#define MOST_CODES (1U << MOST_CODE_BITS)

typedef struct {
    tr_cursor cursor;
    uint8_t left_in_block;
    uint32_t bits;
    uint32_t bit_count;
} code_reader;

/* What a code stands for has been written before, so the table only says where. */
typedef struct {
    uint32_t start;
    uint32_t length;
} phrase;

static bool fail_short(tr_error *error)
{
    return tr_fail_damaged(error, "GIF", "a frame ends before its last pixel");
}

static bool read_code(code_reader *from, uint32_t width, uint32_t *code, tr_error *error)
{
    for (; from->bit_count < width; from->bit_count += 8, from->left_in_block--) {
        uint8_t byte;
        if (from->left_in_block == 0 && !tr_cursor_byte(&from->cursor, &from->left_in_block, error))
            return false;
        if (from->left_in_block == 0)
            return fail_short(error);
        if (!tr_cursor_byte(&from->cursor, &byte, error))
            return false;
        from->bits |= (uint32_t)byte << from->bit_count;
    }
    *code = from->bits & ((1U << width) - 1);
    from->bits >>= width;
    from->bit_count -= width;
    return true;
}

bool tr_gif_decompress(const tr_input *input, uint64_t offset, uint8_t *indices, size_t count,
                       tr_progress *progress, tr_error *error)
{
    code_reader from = {.cursor = {.input = input, .position = offset}};
    uint8_t index_bits;
    if (!tr_cursor_byte(&from.cursor, &index_bits, error))
        return false;
    if (index_bits == 0 || index_bits >= MOST_CODE_BITS)
        return tr_fail_damaged(error, "GIF", "a frame has indices of %u bits", index_bits);
    const uint32_t clear = 1U << index_bits;
    const uint32_t end = clear + 1;
    phrase table[MOST_CODES];
    uint32_t newest = end;
    uint32_t width = index_bits + 1U;
    for (size_t done = 0; done < count;) {
        uint32_t code;
        if ((from.left_in_block == 0 && !tr_progress_step(progress, done, count, error)) ||
            !read_code(&from, width, &code, error))
            return false;
        if (code == end)
            return fail_short(error);
        if (code > newest || (code < clear && code > UINT8_MAX))
            return tr_fail_damaged(error, "GIF", "a frame has a code that stands for nothing");
        if (code == clear) {
            newest = end;
            width = index_bits + 1U;
            continue;
        }
        const size_t length = code < clear ? 1 : TR_MIN(table[code].length, count - done);
        /* Byte by byte, since the newest phrase ends with its own first. */
        for (size_t i = 0; i < length; i++)
            indices[done + i] = code < clear ? (uint8_t)code : indices[table[code].start + i];
        if (newest + 1 < MOST_CODES) {
            table[++newest] = (phrase){(uint32_t)done, (uint32_t)length + 1};
            width += newest >> width;
        }
        done += length;
    }
    return true;
}
