#include "formats/png/pixels.h"

#include "base/memory.h"
#include "formats/png/bands.h"
#include "formats/png/large.h"
#include "formats/stb.h"

#include <stdlib.h>

#define CHUNK_OVERHEAD 12

static uint64_t filtered_bytes(const tr_png *png, uint64_t width, uint64_t height)
{
    return width ? (1 + tr_divide_up(width * png->stored_channels * png->depth, 8)) * height : 0;
}

uint64_t tr_png_inflated_bytes(const tr_png *png, const tr_image_info *info)
{
    static const uint32_t passes[7][4] = {/* first x and y, then their steps */
                                          {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    if (!png->interlaced)
        return filtered_bytes(png, info->width, info->height);
    uint64_t total = 0;
    for (size_t i = 0; i < TR_COUNT(passes); i++)
        total += filtered_bytes(png, (info->width + passes[i][2] - 1 - passes[i][0]) / passes[i][2],
                                (info->height + passes[i][3] - 1 - passes[i][1]) / passes[i][3]);
    return total;
}

/* Starts a chunk at `*end` and returns its data. stb_image ignores the checksum. */
static uint8_t *add_chunk(uint8_t **end, const char *type, uint32_t length)
{
    uint8_t *start = *end;
    for (size_t i = 0; i < 4; i++) {
        start[i] = (uint8_t)(length >> (24 - 8 * i));
        start[4 + i] = (uint8_t)type[i];
    }
    *end += (size_t)length + CHUNK_OVERHEAD;
    return start + 8;
}

/* A walk along the IDAT chunks. */
typedef struct {
    tr_cursor cursor;
    uint64_t bytes_left;
    tr_progress *progress;
    uint8_t *data; /* of the last chunk, for next_chunk_data() */
    uint32_t room;
} pixel_chunks;

static pixel_chunks start_pixel_chunks(const tr_reader *reader, tr_progress *progress)
{
    const tr_png *png = reader->state;
    return (pixel_chunks){.cursor = {.input = &reader->input, .position = png->pixels_offset},
                          .bytes_left = png->packed_bytes,
                          .progress = progress};
}

static bool next_pixel_chunk(pixel_chunks *chunks, tr_png_chunk *chunk, tr_error *error)
{
    do {
        if (!tr_progress_check(chunks->progress, error) ||
            !tr_png_next_chunk(&chunks->cursor, chunk, error))
            return false;
    } while (!tr_png_is(chunk, "IDAT"));
    if (chunk->length > chunks->bytes_left)
        return tr_fail(error, TR_ERROR_INPUT, "the file changed while it was open");
    chunks->bytes_left -= chunk->length;
    return true;
}

static bool next_chunk_data(void *context, uint8_t **bytes, uint32_t *length, tr_error *error)
{
    pixel_chunks *chunks = context;
    tr_png_chunk chunk = {0};
    while (chunk.length == 0 && chunks->bytes_left > 0) {
        if (!next_pixel_chunk(chunks, &chunk, error))
            return false;
        if (!chunks->data || chunk.length > chunks->room) {
            tr_free_pages(chunks->data);
            chunks->room = chunk.length;
            chunks->data = tr_alloc_pages(chunk.length, error);
        }
        if (!chunks->data || !tr_png_read_chunk(chunks->cursor.input, &chunk, chunks->data, error))
            return false;
    }
    *bytes = chunks->data;
    *length = chunk.length;
    return true;
}

static bool read_in_bands(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const tr_png *png = reader->state;
    pixel_chunks chunks = start_pixel_chunks(reader, rows->progress);
    const tr_png_stream stream = {.depth = png->depth,
                                  .stored_channels = png->stored_channels,
                                  .palette =
                                      png->colour_type == TR_PNG_PALETTE ? png->palette : NULL,
                                  .palette_count = png->palette_count,
                                  .next_chunk_data = next_chunk_data,
                                  .context = &chunks};
    const bool ok = tr_png_read_bands(&stream, &reader->frame.info, rows, error);
    tr_free_pages(chunks.data);
    return ok;
}

static bool gather_pixels(const tr_reader *reader, uint8_t *packed, tr_progress *progress,
                          tr_error *error)
{
    pixel_chunks chunks = start_pixel_chunks(reader, progress);
    for (tr_png_chunk chunk; chunks.bytes_left > 0; packed += chunk.length)
        if (!next_pixel_chunk(&chunks, &chunk, error) ||
            !tr_png_read_chunk(&reader->input, &chunk, packed, error))
            return false;
    return true;
}

/* A palette image is passed off as grey, because stb_image does not check its indices. */
static uint8_t *decode(const tr_reader *reader, tr_progress *progress, tr_error *error)
{
    const tr_png *png = reader->state;
    const tr_image_info *info = &reader->frame.info;
    uint8_t *file = tr_alloc(TR_PNG_SIGNATURE_BYTES + 4 * CHUNK_OVERHEAD + TR_PNG_HEADER_BYTES +
                                 png->key.length + png->packed_bytes,
                             1, error);
    if (!file)
        return NULL;
    uint8_t *end = mempcpy(file, TR_PNG_SIGNATURE, TR_PNG_SIGNATURE_BYTES);
    uint8_t *header =
        memcpy(add_chunk(&end, "IHDR", TR_PNG_HEADER_BYTES), png->header, TR_PNG_HEADER_BYTES);
    if (png->colour_type == TR_PNG_PALETTE)
        header[9] = TR_PNG_GREY;
    const bool ok = (png->key.length == 0 ||
                     tr_png_read_chunk(&reader->input, &png->key,
                                       add_chunk(&end, "tRNS", png->key.length), error)) &&
                    gather_pixels(reader, add_chunk(&end, "IDAT", (uint32_t)png->packed_bytes),
                                  progress, error);
    add_chunk(&end, "IEND", 0);
    const tr_input input = tr_input_from_memory(file, (size_t)(end - file));
    const tr_stb_request request = {.input = &input,
                                    .width = info->width,
                                    .height = info->height,
                                    .channels = png->stored_channels + (png->key.length > 0),
                                    .sixteen_bits = png->depth == 16,
                                    .inflated_bytes = tr_png_inflated_bytes(png, info),
                                    .progress = progress};
    uint8_t *pixels = ok ? tr_stb_decode(&request, error) : NULL;
    free(file);
    return pixels;
}

/* Both decoders stretch fewer than 8 bits to 0…255 by repeating them. */
static void undo_stretch(uint32_t depth, uint8_t *samples, size_t count)
{
    for (size_t i = 0; depth < 8 && i < count; i++)
        samples[i] >>= 8 - depth;
}

static bool read_large(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const tr_png *png = reader->state;
    const tr_image_info *info = &reader->frame.info;
    if (!tr_png_read_large(reader, rows, error))
        return false;
    if (png->key.length > 0)
        undo_stretch(png->depth, rows->pixels, tr_row_bytes(info) * info->height);
    if (png->colour_type != TR_PNG_PALETTE)
        return true;
    uint8_t *indices = tr_alloc(info->width, 1, error);
    bool ok = indices != NULL;
    for (size_t y = 0; ok && y < info->height; y++) {
        uint8_t *row = rows->pixels + y * tr_row_bytes(info);
        ok = tr_palette_look_up(png->palette, png->palette_count, memcpy(indices, row, info->width),
                                info->width, info->channels, row, error);
    }
    free(indices);
    return ok;
}

bool tr_png_read(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const tr_png *png = reader->state;
    const tr_image_info *info = &reader->frame.info;
    const size_t count = (size_t)info->width * info->height;
    const size_t bytes = tr_row_bytes(info) * info->height;
    if (!png->interlaced && png->key.length == 0)
        return read_in_bands(reader, rows, error);
    if (TR_MAX(bytes, png->packed_bytes) > TR_STB_MOST_BYTES)
        return read_large(reader, rows, error);
    uint8_t *pixels = decode(reader, rows->progress, error);
    if (!pixels)
        return false;
    const bool indexed = png->colour_type == TR_PNG_PALETTE;
    undo_stretch(png->depth, pixels, indexed ? count : bytes);
    if (!indexed)
        return tr_stb_deliver(pixels, reader, rows);
    const bool ok = tr_palette_look_up(png->palette, png->palette_count, pixels, count,
                                       info->channels, rows->pixels, error);
    free(pixels);
    return ok;
}
