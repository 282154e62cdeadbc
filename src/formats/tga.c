/* Truevision TGA, through stb_image. It has no signature, so its header must make sense. */
#include "formats/common/colour.h"
#include "formats/sniff.h"
#include "formats/stb.h"

#include <stdlib.h>

#define HEADER_BYTES 18
#define LONGEST_RUN 128

enum {
    TYPE_PALETTE = 1,
    TYPE_COLOUR = 2,
    TYPE_GREY = 3,
    TYPE_RUN_LENGTH = 8,
    DESCRIPTOR_RIGHT_TO_LEFT = 0x10,
    DESCRIPTOR_INTERLEAVED = 0xc0,
};

typedef struct {
    uint32_t id_bytes;
    uint32_t has_palette;
    uint32_t type;
    bool run_length;
    uint32_t first_colour;
    uint32_t colour_count;
    uint32_t colour_bits;
    uint32_t width;
    uint32_t height;
    uint32_t bits;
    uint32_t descriptor;
} tga_header;

static tga_header parse_header(const uint8_t *bytes)
{
    return (tga_header){.id_bytes = bytes[0],
                        .has_palette = bytes[1],
                        .type = bytes[2] & ~(uint32_t)TYPE_RUN_LENGTH,
                        .run_length = bytes[2] & TYPE_RUN_LENGTH,
                        .first_colour = tr_get_le(bytes + 3, 2),
                        .colour_count = tr_get_le(bytes + 5, 2),
                        .colour_bits = bytes[7],
                        .width = tr_get_le(bytes + 12, 2),
                        .height = tr_get_le(bytes + 14, 2),
                        .bits = bytes[16],
                        .descriptor = bytes[17]};
}

static bool is_colour_depth(uint32_t bits)
{
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static bool sniff_tga(const tr_head *head)
{
    const tga_header header = parse_header(head->bytes);
    if (head->length < HEADER_BYTES || header.has_palette > 1 || header.width == 0 ||
        header.height == 0 || (header.descriptor & DESCRIPTOR_INTERLEAVED) ||
        (header.has_palette && !is_colour_depth(header.colour_bits)))
        return false;
    if (header.type == TYPE_COLOUR)
        return is_colour_depth(header.bits);
    return (header.bits == 8 || header.bits == 16) &&
           (header.type == TYPE_GREY ||
            (header.type == TYPE_PALETTE && header.has_palette && header.colour_count > 0));
}

static uint64_t pixels_offset(const tga_header *header)
{
    return HEADER_BYTES + header->id_bytes +
           header->has_palette * header->colour_count * ((header->colour_bits + 7) / 8);
}

static bool open_tga(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    tga_header *header = reader->state;
    uint8_t bytes[HEADER_BYTES];
    if (!tr_input_read(&reader->input, 0, bytes, sizeof bytes, error))
        return false;
    *header = parse_header(bytes);
    tr_frame *frame = &reader->frame;
    const bool indexed = header->type == TYPE_PALETTE;
    const uint32_t colour_bits = indexed ? header->colour_bits : header->bits;
    if (!tr_frame_set_size(frame, header->width, header->height,
                           header->type == TYPE_GREY ? header->bits / 8 : 3 + (colour_bits == 32),
                           error))
        return false;
    tr_encoding_describe((tr_encoding){.bits = 8}, &frame->info);
    if (indexed)
        tr_palette_describe(frame->info.channels, &frame->info);
    if (header->type != TYPE_GREY && colour_bits <= 16)
        tr_image_info_add_note(&frame->info, "colours stretched to 8 bits");
    if (header->descriptor & DESCRIPTOR_RIGHT_TO_LEFT)
        frame->orientation = TR_ORIENTATION_MIRRORED;
    const uint64_t pixel_bytes =
        (uint64_t)header->width * header->height * ((header->bits + 7) / 8);
    if (tr_row_bytes(&frame->info) * header->height > TR_STB_MOST_BYTES)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a TGA of over 1 GiB is too large to decode; save it as TIFF");
    return tr_input_require(&reader->input, pixels_offset(header),
                            header->run_length ? pixel_bytes / LONGEST_RUN : pixel_bytes, error);
}

/* Decodes the bytes from `offset` as the pixels of an image that has this header and no palette. */
static uint8_t *decode(const tr_input *input, uint64_t offset, const tga_header *header,
                       uint32_t channels, tr_progress *progress, tr_error *error)
{
    const uint8_t bytes[HEADER_BYTES] = {
        [2] = header->type | (header->run_length ? TYPE_RUN_LENGTH : 0),
        [12] = header->width & 0xff,
        [13] = header->width >> 8,
        [14] = header->height & 0xff,
        [15] = header->height >> 8,
        [16] = header->bits,
        [17] = header->descriptor,
    };
    const tr_stb_request request = {.input = input,
                                    .offset = offset,
                                    .header = bytes,
                                    .header_bytes = sizeof bytes,
                                    .width = header->width,
                                    .height = header->height,
                                    .channels = channels,
                                    .progress = progress};
    return tr_stb_decode(&request, error);
}

/* stb_image misplaces a palette that does not start at 0, and does not check indices. So it decodes
 * the palette as a row of colours, and the indices as greys. */
static bool read_indexed(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const tga_header *header = reader->state;
    const uint32_t channels = reader->frame.info.channels;
    const uint32_t index_bytes = header->bits / 8;
    const tga_header palette = {.type = TYPE_COLOUR,
                                .width = header->colour_count,
                                .height = 1,
                                .bits = header->colour_bits};
    tga_header greys = *header;
    greys.type = TYPE_GREY;
    uint8_t *colours =
        decode(&reader->input, HEADER_BYTES + header->id_bytes, &palette, channels, NULL, error);
    uint8_t *indices = colours ? decode(&reader->input, pixels_offset(header), &greys, index_bytes,
                                        rows->progress, error)
                               : NULL;
    bool ok = indices != NULL;
    for (size_t i = 0; ok && i < (size_t)header->width * header->height; i++) {
        const uint16_t index =
            (uint16_t)(tr_get_le(indices + i * index_bytes, index_bytes) - header->first_colour);
        ok = tr_palette_check_index(index, header->colour_count, error);
        if (ok)
            memcpy(rows->pixels + i * channels, colours + (size_t)index * channels, channels);
    }
    free(colours);
    free(indices);
    return ok;
}

static bool read_tga(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const tga_header *header = reader->state;
    if (header->type == TYPE_PALETTE)
        return read_indexed(reader, rows, error);
    return tr_stb_deliver(decode(&reader->input, pixels_offset(header), header,
                                 reader->frame.info.channels, rows->progress, error),
                          reader, rows);
}

static bool header_tga(tr_reader *reader, tr_table *header, tr_error *error)
{
    const tga_header *tga = reader->state;
    char id[UINT8_MAX + 1] = "";
    if (!tr_input_read(&reader->input, HEADER_BYTES, id, tga->id_bytes, error))
        return false;
    if (id[0])
        tr_header_add(header, "ImageID", id);
    return true;
}

const tr_format tr_format_tga = {
    .name = "tga",
    .state_size = sizeof(tga_header),
    .sniff = sniff_tga,
    .open = open_tga,
    .header = header_tga,
    .read = read_tga,
};
