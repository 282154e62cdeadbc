/* PNG: what its chunks say about the image. pixels.c decodes it. */
#include "base/memory.h"
#include "formats/common/inflate.h"
#include "formats/png/header.h"
#include "formats/png/pixels.h"
#include "formats/sniff.h"
#include "formats/tiff/light.h"

#include <stdlib.h>

#define MOST_EXIF_BYTES 65536

static bool sniff_png(const tr_head *head)
{
    return tr_head_has(head, 1, "PNG") && (head->bytes[0] & 0x7f) == 0x09;
}

static bool read_header(tr_reader *reader, const tr_png_chunk *chunk, tr_error *error)
{
    static const uint32_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    tr_png *png = reader->state;
    if (!tr_png_is(chunk, "IHDR") || chunk->length != TR_PNG_HEADER_BYTES)
        return tr_fail_damaged(error, "PNG", "it does not start with a header%s",
                               tr_png_is(chunk, "CgBI") ? " (it was rewritten for an iOS app)"
                                                        : "");
    if (!tr_png_read_chunk(&reader->input, chunk, png->header, error))
        return false;
    const uint32_t depth = png->depth = png->header[8];
    const uint32_t type = png->colour_type = png->header[9];
    if (png->header[10] != 0 || png->header[11] != 0 || png->header[12] > 1)
        return tr_fail_damaged(error, "PNG",
                               "its method of compression, filtering or interlacing is unknown");
    png->interlaced = png->header[12] != 0;
    png->stored_channels = type < TR_COUNT(channels) ? channels[type] : 0;
    const bool small = depth == 1 || depth == 2 || depth == 4;
    if (png->stored_channels == 0 || !(depth == 8 || (small && png->stored_channels == 1) ||
                                       (depth == 16 && type != TR_PNG_PALETTE)))
        return tr_fail_damaged(error, "PNG", "there is no colour type %u with %u bits", type,
                               depth);
    tr_encoding_describe((tr_encoding){.bits = depth}, &reader->frame.info);
    return tr_frame_set_size(&reader->frame, tr_get_be(png->header, 4),
                             tr_get_be(png->header + 4, 4), png->stored_channels, error);
}

/* PLTE gives the colours, and tRNS after it their alpha. */
static bool read_palette(tr_reader *reader, const tr_png_chunk *chunk, tr_error *error)
{
    tr_png *png = reader->state;
    uint8_t data[3 * TR_COUNT(png->palette)];
    if (chunk->length > sizeof data)
        return tr_fail_damaged(error, "PNG", "its palette is too long");
    if (!tr_png_read_chunk(&reader->input, chunk, data, error))
        return false;
    if (tr_png_is(chunk, "tRNS")) {
        for (size_t i = 0; i < TR_MIN(chunk->length, png->palette_count); i++)
            png->palette[i].alpha = data[i];
        return true;
    }
    png->palette_count = chunk->length / 3;
    for (size_t i = 0; i < png->palette_count; i++)
        png->palette[i] = (tr_colour){data[3 * i], data[3 * i + 1], data[3 * i + 2], UINT8_MAX};
    return true;
}

static bool read_exif(tr_reader *reader, const tr_png_chunk *chunk, tr_error *error)
{
    uint8_t exif[MOST_EXIF_BYTES];
    const size_t length = TR_MIN(chunk->length, sizeof exif);
    return tr_input_read(&reader->input, chunk->offset, exif, length, error) &&
           tr_exif_declare(exif, length, &reader->frame, error);
}

static bool take_chunk(tr_reader *reader, const tr_png_chunk *chunk, tr_error *error)
{
    tr_png *png = reader->state;
    if (tr_png_is(chunk, "IDAT")) {
        if (png->pixels_offset == 0)
            png->pixels_offset = chunk->offset - 8;
        png->packed_bytes += chunk->length;
    } else if (png->colour_type == TR_PNG_PALETTE &&
               (tr_png_is(chunk, "PLTE") || tr_png_is(chunk, "tRNS"))) {
        return read_palette(reader, chunk, error);
    } else if (tr_png_is(chunk, "tRNS")) {
        if (png->stored_channels % 2 == 1 && chunk->length == 2 * png->stored_channels)
            png->key = *chunk;
    } else if (tr_png_is(chunk, "eXIf")) {
        return read_exif(reader, chunk, error);
    } else if (tr_png_is(chunk, "acTL")) {
        png->animated = true;
    } else if (chunk->type[0] <= 'Z' && !tr_png_is(chunk, "PLTE") && !tr_png_is(chunk, "IEND")) {
        return tr_fail_damaged(error, "PNG", "it has an unexpected %s chunk", chunk->type);
    } else {
        return tr_png_take_light(&reader->input, chunk, &png->light, error);
    }
    return true;
}

static bool finish_description(tr_reader *reader, tr_error *error)
{
    const tr_png *png = reader->state;
    tr_frame *frame = &reader->frame;
    if (png->packed_bytes == 0)
        return tr_fail_damaged(error, "PNG", "it has no pixel data");
    if (png->colour_type == TR_PNG_PALETTE)
        tr_palette_describe(tr_palette_channels(png->palette, png->palette_count), &frame->info);
    frame->info.channels += png->key.length > 0;
    if (!tr_png_describe_light(&png->light, reader, error))
        return false;
    if (png->animated)
        tr_image_info_warn(&frame->info, "only the still image of this animated PNG is read");
    return tr_frame_check_expansion(frame, tr_png_inflated_bytes(png, &frame->info),
                                    png->packed_bytes, TR_EXPANSION_DEFLATE, error);
}

static bool open_png(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    tr_cursor cursor = {.input = &reader->input};
    uint8_t signature[TR_PNG_SIGNATURE_BYTES];
    if (!tr_cursor_read(&cursor, signature, sizeof signature, error))
        return false;
    if (memcmp(signature, TR_PNG_SIGNATURE, sizeof signature) != 0)
        return tr_fail_damaged(error, "PNG",
                               "its signature was changed, as by a transfer in text mode");
    tr_png_chunk chunk;
    if (!tr_png_next_chunk(&cursor, &chunk, error) || !read_header(reader, &chunk, error))
        return false;
    while (!tr_png_is(&chunk, "IEND"))
        if (!tr_progress_check(progress, error) || !tr_png_next_chunk(&cursor, &chunk, error) ||
            !take_chunk(reader, &chunk, error))
            return false;
    return finish_description(reader, error);
}

static bool header_png(tr_reader *reader, tr_table *header, tr_error *error)
{
    tr_cursor cursor = {.input = &reader->input, .position = TR_PNG_SIGNATURE_BYTES};
    for (tr_png_chunk chunk = {0}; !tr_png_is(&chunk, "IEND");) {
        if (!tr_png_next_chunk(&cursor, &chunk, error))
            return false;
        if (tr_png_is(&chunk, "IDAT") || tr_png_is(&chunk, "fdAT"))
            continue;
        uint8_t *data = tr_alloc((uint64_t)chunk.length + 1, 1, error);
        const bool ok = data && tr_png_read_chunk(&reader->input, &chunk, data, error) &&
                        tr_png_add_header(chunk.type, data, chunk.length, header, error);
        free(data);
        if (!ok)
            return false;
    }
    return true;
}

const tr_format tr_format_png = {.name = "png",
                                 .state_size = sizeof(tr_png),
                                 .sniff = sniff_png,
                                 .open = open_png,
                                 .header = header_png,
                                 .read = tr_png_read};
