#include "formats/fits/streams.h"

#include "base/memory.h"
#include "formats/common/inflate.h"
#include "formats/format.h"

#include <stdlib.h>

#define HCOMPRESS_HEADER_BYTES 25
#define PLIO_HEADER_WORDS 7

/* Bits from the highest down. Beyond the end they are zeros. */
typedef struct {
    const tr_fits_stream *stream;
    uint64_t position;
} bit_reader;

static bool has_overrun(const bit_reader *bits)
{
    return bits->position > 8 * (uint64_t)bits->stream->length;
}

/* Allows for a writer that flushes one byte more. */
static bool is_at_end(const bit_reader *bits)
{
    return bits->stream->length - tr_divide_up(bits->position, 8) <= 1;
}

/* At least the next 57 bits, from the top of the word. */
static inline uint64_t peek(const bit_reader *bits)
{
    const size_t at = bits->position / 8;
    uint64_t word = 0;
    if (at + sizeof word <= bits->stream->length)
        memcpy(&word, bits->stream->bytes + at, sizeof word);
    else if (at < bits->stream->length)
        memcpy(&word, bits->stream->bytes + at, bits->stream->length - at);
    return be64toh(word) << bits->position % 8;
}

static uint32_t take(bit_reader *bits, uint32_t count)
{
    const uint64_t word = peek(bits);
    bits->position += count;
    return (uint32_t)(word >> (64 - count));
}

bool tr_fits_check_gzip(const tr_fits_stream *stream, size_t pixel_bytes, size_t other_bytes,
                        bool *sound, tr_error *error)
{
    tr_inflation job = {.packed = stream->bytes,
                        .packed_bytes = stream->length,
                        .gzip = true,
                        .room = TR_MIN(stream->pixels * TR_MAX(pixel_bytes, other_bytes),
                                       stream->length * TR_EXPANSION_DEFLATE)};
    job.bytes = tr_resize(NULL, job.room, 1, error);
    size_t filled = 0;
    const bool ok = job.bytes && tr_inflate(&job, &filled, error);
    free(job.bytes);
    *sound = filled == stream->pixels * pixel_bytes || filled == stream->pixels * other_bytes;
    return ok;
}

/* Passes over a run of zeros and the one that ends it. */
static inline void skip_unary(bit_reader *bits)
{
    uint64_t word;
    while ((word = peek(bits)) == 0 && !has_overrun(bits))
        bits->position += 56;
    bits->position += word ? (uint64_t)__builtin_clzll(word) + 1 : 0;
}

/* The first pixel comes whole. Then each block has a code: 0 if its differences are all zero, the
 * highest if they come whole, and otherwise one more than the bits that follow each one's unary. */
bool tr_fits_is_rice(const tr_fits_stream *stream, uint32_t pixel_bytes, uint32_t block_pixels)
{
    const uint32_t code_bits = pixel_bytes == 1 ? 3 : pixel_bytes == 2 ? 4 : 5;
    const uint32_t highest = pixel_bytes == 1 ? 7 : pixel_bytes == 2 ? 15 : 26;
    bit_reader bits = {stream, 8 * (uint64_t)pixel_bytes};
    for (uint32_t left = stream->pixels, count; left > 0; left -= count) {
        count = TR_MIN(left, block_pixels);
        const uint32_t code = take(&bits, code_bits);
        if (code > highest || has_overrun(&bits))
            return false;
        if (code == highest)
            bits.position += 8 * (uint64_t)pixel_bytes * count;
        for (uint32_t i = 0; code > 0 && code < highest && i < count; i++) {
            skip_unary(&bits);
            bits.position += code - 1;
        }
    }
    return is_at_end(&bits);
}

static int32_t plio_word(const tr_fits_stream *stream, int64_t index)
{
    return (int16_t)tr_get_be(stream->bytes + 2 * index, 2);
}

/* After a header that gives their number come instructions: 3 bits of operation and 12 of data. */
bool tr_fits_is_plio(const tr_fits_stream *stream)
{
    enum {
        ZEROS = 0,
        SET_VALUE = 1, /* takes the next word too */
        VALUES = 4,
        ZEROS_THEN_VALUE = 5,
        FIRST_OF_ONE_PIXEL = 6,
    };
    const int64_t words = (int64_t)(stream->length / 2);
    const bool is_old = words > 3 && plio_word(stream, 2) > 0;
    if (!is_old && words < PLIO_HEADER_WORDS)
        return false;
    const int64_t end =
        is_old ? plio_word(stream, 2) : plio_word(stream, 3) + 32768 * plio_word(stream, 4);
    int64_t at = is_old ? 3 : plio_word(stream, 1);
    if (at < 3 || end > words)
        return false;
    uint64_t pixels = 0;
    for (; at < end; at++) {
        const int32_t word = plio_word(stream, at);
        if (word < 0)
            return false;
        const int32_t operation = word >> 12;
        if (operation == ZEROS || operation == VALUES || operation == ZEROS_THEN_VALUE)
            pixels += (uint64_t)word & 0xfff;
        pixels += operation >= FIRST_OF_ONE_PIXEL;
        at += operation == SET_VALUE;
    }
    return at == end && pixels == stream->pixels;
}

/* H-compress sends the four quadrants of a transform a bit plane at a time, in cells of 2×2 bits,
 * and then a sign for each coefficient that is not zero. */
typedef struct {
    bit_reader bits;
    uint8_t *cells;
    uint8_t *nonzero; /* the cells of all planes so far, merged */
    uint64_t signs;
} plane_reader;

static uint8_t take_huffman_cell(bit_reader *bits)
{
    static const uint8_t cells[] = {1, 2, 4, 8, 3, 5, 10, 12, 15, 6, 7, 9, 11, 13, 0, 14};
    const uint32_t next = (uint32_t)(peek(bits) >> 58);
    const uint32_t length = next < 32 ? 3 : next < 52 ? 4 : next < 62 ? 5 : 6;
    const uint32_t skipped = length == 3 ? 0 : length == 4 ? 4 : length == 5 ? 17 : 48;
    return cells[take(bits, length) - skipped];
}

static bool cell_has(const uint8_t *cells, size_t width, size_t x, size_t y)
{
    return cells[y / 2 * ((width + 1) / 2) + x / 2] >> (3 - 2 * (y % 2) - x % 2) & 1;
}

/* Each bit that is set stands for a cell of the next level. They are sent from the last. */
static void read_quadtree(plane_reader *from, size_t width, size_t height)
{
    uint32_t level = 0;
    while (TR_MAX(width, height) > (size_t)2 << level)
        level++;
    from->cells[0] = take_huffman_cell(&from->bits);
    for (; level > 0; level--) {
        const size_t across = tr_divide_up(width, (size_t)1 << level);
        for (size_t y = tr_divide_up(height, (size_t)1 << level); y-- > 0;)
            for (size_t x = across; x-- > 0;)
                from->cells[y * across + x] =
                    cell_has(from->cells, across, x, y) ? take_huffman_cell(&from->bits) : 0;
    }
}

static bool read_quadrant(plane_reader *from, size_t width, size_t height, uint32_t planes)
{
    enum {
        DIRECT = 0,
        QUADTREE = 15,
    };
    const size_t count = tr_divide_up(width, 2) * tr_divide_up(height, 2);
    memset(from->nonzero, 0, count);
    for (uint32_t plane = 0; plane < planes; plane++) {
        const uint32_t coding = take(&from->bits, 4);
        if ((coding != DIRECT && coding != QUADTREE) || has_overrun(&from->bits))
            return false;
        if (coding == QUADTREE)
            read_quadtree(from, width, height);
        for (size_t i = 0; i < count; i++)
            from->nonzero[i] |= coding == QUADTREE ? from->cells[i] : take(&from->bits, 4);
    }
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            from->signs += cell_has(from->nonzero, width, x, y);
    return true;
}

bool tr_fits_check_hcompress(const tr_fits_stream *stream, uint32_t coefficient_bits, bool *sound,
                             tr_error *error)
{
    *sound = false;
    if (stream->length < HCOMPRESS_HEADER_BYTES || memcmp(stream->bytes, "\xdd\x99", 2) != 0)
        return true;
    const uint64_t height = tr_get_be(stream->bytes + 2, 4);
    const uint64_t width = tr_get_be(stream->bytes + 6, 4);
    const uint8_t *planes = stream->bytes + HCOMPRESS_HEADER_BYTES - 3;
    if (width * height != stream->pixels || TR_MIN(width, height) < 2 ||
        TR_MAX(TR_MAX(planes[0], planes[1]), planes[2]) > coefficient_bits)
        return true;
    const size_t most_cells = tr_divide_up(width, 4) * tr_divide_up(height, 4);
    plane_reader from = {.bits = {stream, 8 * HCOMPRESS_HEADER_BYTES},
                         .cells = tr_alloc(2, most_cells, error)};
    if (!from.cells)
        return false;
    from.nonzero = from.cells + most_cells;
    const size_t left = (width + 1) / 2, top = (height + 1) / 2;
    if (read_quadrant(&from, left, top, planes[0]) &&
        read_quadrant(&from, width - left, top, planes[1]) &&
        read_quadrant(&from, left, height - top, planes[1]) &&
        read_quadrant(&from, width - left, height - top, planes[2]) && take(&from.bits, 4) == 0) {
        from.bits.position = tr_round_up(from.bits.position, 8) + from.signs;
        *sound = is_at_end(&from.bits);
    }
    free(from.cells);
    return true;
}
