/* Truevision TGA, through stb_image. It has no signature, so its header must make sense. */
#include "load/formats/stb.h"
#include "load/sniff.h"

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
           (header.type == TYPE_GREY || (header.type == TYPE_PALETTE && header.has_palette));
}

static bool open_tga(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    uint8_t bytes[HEADER_BYTES];
    if (!tr_input_read(&reader->input, 0, bytes, sizeof bytes, error))
        return false;
    const tga_header header = parse_header(bytes);
    const bool indexed = header.type == TYPE_PALETTE;
    /* stb_image misreads the first of these and refuses the second. */
    if ((indexed && header.first_colour != 0) || (!indexed && header.has_palette))
        return tr_fail(error, TR_ERROR_INPUT,
                       "this TGA file has an unusual palette; save it as PNG or TIFF");
    tr_frame *frame = &reader->frame;
    const uint32_t colour_bits = indexed ? header.colour_bits : header.bits;
    const uint32_t channels = header.type == TYPE_GREY ? header.bits / 8 : 3 + (colour_bits == 32);
    if (!tr_frame_set_size(frame, header.width, header.height, channels, error))
        return false;
    tr_encoding_describe((tr_encoding){.bits = 8}, &frame->info);
    if (indexed)
        tr_image_info_add_note(&frame->info, "palette looked up");
    if (header.type != TYPE_GREY && colour_bits <= 16)
        tr_image_info_add_note(&frame->info, "colours stretched to 8 bits");
    if (header.descriptor & DESCRIPTOR_RIGHT_TO_LEFT)
        frame->orientation = TR_ORIENTATION_MIRRORED;
    const uint64_t start = HEADER_BYTES + header.id_bytes +
                           (indexed ? header.colour_count * ((colour_bits + 7) / 8) : 0);
    const uint64_t pixel_bytes = (uint64_t)header.width * header.height * ((header.bits + 7) / 8);
    return tr_input_require(&reader->input, start,
                            header.run_length ? pixel_bytes / LONGEST_RUN : pixel_bytes, error);
}

const tr_format tr_format_tga = {
    .name = "tga", .sniff = sniff_tga, .open = open_tga, .read = tr_stb_read};
