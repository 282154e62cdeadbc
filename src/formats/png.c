/* PNG. We read and verify the chunks. The pixels are decoded in bands, unless they are interlaced
 * or have a transparent colour: then stb_image is handed the header and the pixels alone. */
#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/common/icc.h"
#include "formats/common/inflate.h"
#include "formats/png_bands.h"
#include "formats/png_header.h"
#include "formats/png_large.h"
#include "formats/sniff.h"
#include "formats/stb.h"
#include "formats/tiff/light.h"

#include <libdeflate.h>
#include <stdlib.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"
#define SIGNATURE_BYTES 8
#define CHUNK_OVERHEAD 12
#define HEADER_BYTES 13
#define MOST_EXIF_BYTES 65536
#define MOST_PROFILE_BYTES ((size_t)16 << 20)

enum {
    COLOUR_GREY = 0,
    COLOUR_RGB = 2,
    COLOUR_PALETTE = 3,
    COLOUR_GREY_ALPHA = 4,
    COLOUR_RGBA = 6,
};

typedef struct {
    uint64_t offset; /* of the data */
    uint32_t length;
    char type[5];
} png_chunk;

typedef struct {
    uint8_t header[HEADER_BYTES];
    uint32_t depth;
    uint32_t colour_type;
    uint32_t stored_channels;
    bool interlaced;
    tr_colour palette[256];
    uint32_t palette_count;
    png_chunk key;          /* the transparent grey or colour; length 0 if there is none */
    uint64_t pixels_offset; /* of the first IDAT chunk */
    uint64_t packed_bytes;
    bool animated;
    png_chunk profile; /* length 0 if there is none */
    tr_transfer from_cicp, from_srgb, from_gama;
    uint8_t cicp_primaries; /* numbered by ITU-T H.273; 0 without the chunk */
    tr_primaries from_chrm;
} png_state;

static bool sniff_png(const tr_head *head)
{
    return tr_head_has(head, 1, "PNG") && (head->bytes[0] & 0x7f) == 0x09;
}

static bool is(const png_chunk *chunk, const char *type)
{
    return strcmp(chunk->type, type) == 0;
}

static bool next_chunk(tr_cursor *cursor, png_chunk *chunk, tr_error *error)
{
    uint8_t start[8];
    if (!tr_cursor_read(cursor, start, sizeof start, error))
        return false;
    *chunk = (png_chunk){.offset = cursor->position, .length = tr_get_be(start, 4)};
    memcpy(chunk->type, start + 4, 4);
    if (strspn(chunk->type, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") != 4)
        return tr_fail_damaged(error, "PNG", "a chunk has no name");
    cursor->position += (uint64_t)chunk->length + 4;
    return tr_input_require(cursor->input, cursor->position, 0, error);
}

static bool has_checksum(const png_chunk *chunk, const uint8_t *data, const uint8_t *stored)
{
    return libdeflate_crc32(libdeflate_crc32(0, chunk->type, 4), data, chunk->length) ==
           tr_get_be(stored, 4);
}

static bool read_chunk(const tr_input *input, const png_chunk *chunk, uint8_t *data,
                       tr_error *error)
{
    uint8_t stored[4];
    if (!tr_input_read(input, chunk->offset, data, chunk->length, error) ||
        !tr_input_read(input, chunk->offset + chunk->length, stored, sizeof stored, error))
        return false;
    return has_checksum(chunk, data, stored) ||
           tr_fail_damaged(error, "PNG", "the checksum of its %s chunk is wrong", chunk->type);
}

static bool read_header(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    static const uint32_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    png_state *png = reader->state;
    if (!is(chunk, "IHDR") || chunk->length != HEADER_BYTES)
        return tr_fail_damaged(error, "PNG", "it does not start with a header%s",
                               is(chunk, "CgBI") ? " (it was rewritten for an iOS app)" : "");
    if (!read_chunk(&reader->input, chunk, png->header, error))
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
                                       (depth == 16 && type != COLOUR_PALETTE)))
        return tr_fail_damaged(error, "PNG", "there is no colour type %u with %u bits", type,
                               depth);
    tr_encoding_describe((tr_encoding){.bits = depth}, &reader->frame.info);
    return tr_frame_set_size(&reader->frame, tr_get_be(png->header, 4),
                             tr_get_be(png->header + 4, 4), png->stored_channels, error);
}

/* PLTE gives the colours, and tRNS after it their alpha. */
static bool read_palette(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    png_state *png = reader->state;
    uint8_t data[3 * TR_COUNT(png->palette)];
    if (chunk->length > sizeof data)
        return tr_fail_damaged(error, "PNG", "its palette is too long");
    if (!read_chunk(&reader->input, chunk, data, error))
        return false;
    if (is(chunk, "tRNS")) {
        for (size_t i = 0; i < TR_MIN(chunk->length, png->palette_count); i++)
            png->palette[i].alpha = data[i];
        return true;
    }
    png->palette_count = chunk->length / 3;
    for (size_t i = 0; i < png->palette_count; i++)
        png->palette[i] = (tr_colour){data[3 * i], data[3 * i + 1], data[3 * i + 2], UINT8_MAX};
    return true;
}

static bool read_exif(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    uint8_t exif[MOST_EXIF_BYTES];
    const size_t length = TR_MIN(chunk->length, sizeof exif);
    return tr_input_read(&reader->input, chunk->offset, exif, length, error) &&
           tr_exif_declare(exif, length, &reader->frame, error);
}

/* The transfer characteristics are numbered by ITU-T H.273. */
/* Damage here is no error yet, since it matters only to someone who wants linear values. */
static bool read_transfer(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    png_state *png = reader->state;
    tr_transfer *transfer = is(chunk, "cICP")   ? &png->from_cicp
                            : is(chunk, "sRGB") ? &png->from_srgb
                                                : &png->from_gama;
    *transfer = (tr_transfer){.curve = TR_CURVE_UNKNOWN};
    uint8_t data[8];
    if (chunk->length != (is(chunk, "sRGB") ? 1 : 4))
        return true;
    if (!tr_input_read(&reader->input, chunk->offset, data, chunk->length + 4, error))
        return false;
    if (!has_checksum(chunk, data, data + chunk->length))
        return true;
    if (is(chunk, "cICP"))
        png->cicp_primaries = data[0];
    if (is(chunk, "cICP"))
        *transfer = tr_transfer_numbered(data[1], data[3] == 0);
    else if (is(chunk, "sRGB"))
        transfer->curve = TR_CURVE_SRGB;
    else if (tr_get_be(data, 4) > 0)
        *transfer = (tr_transfer){.curve = TR_CURVE_POWER, .gamma = 1e5 / tr_get_be(data, 4)};
    return true;
}

static bool read_chromaticities(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    png_state *png = reader->state;
    tr_primaries *own = &png->from_chrm;
    tr_chromaticity *const points[] = {&own->white, &own->red, &own->green, &own->blue};
    uint8_t data[32 + 4];
    if (chunk->length != sizeof data - 4)
        return true;
    if (!tr_input_read(&reader->input, chunk->offset, data, sizeof data, error))
        return false;
    for (size_t i = 0; i < TR_COUNT(points) && has_checksum(chunk, data, data + chunk->length); i++)
        *points[i] = (tr_chromaticity){(double)tr_get_be(data + 8 * i, 4) / 1e5,
                                       (double)tr_get_be(data + 8 * i + 4, 4) / 1e5};
    return true;
}

/* The chunk holds a name, a byte for the method of compression, and then the profile. */
static bool read_profile(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    char *data = tr_input_read_text(&reader->input, chunk->offset, chunk->length, error);
    if (!data)
        return false;
    const size_t start = TR_MIN(strlen(data) + 2, chunk->length);
    const size_t room = TR_MIN((size_t)chunk->length * TR_EXPANSION_DEFLATE, MOST_PROFILE_BYTES);
    const tr_inflation job = {.packed = data + start,
                              .packed_bytes = chunk->length - start,
                              .bytes = tr_resize(NULL, room, 1, error),
                              .room = room};
    size_t filled = 0;
    const bool ok = job.bytes && tr_inflate(&job, &filled, error);
    if (ok)
        tr_icc_declare(job.bytes, filled, &reader->frame.info);
    free(job.bytes);
    free(data);
    return ok;
}

static void describe_primaries(const png_state *png, tr_image_info *info)
{
    enum {
        BT709 = 1,
        UNSPECIFIED = 2,
        BT2020 = 9,
        DISPLAY_P3 = 12
    };
    const tr_chromaticity d65 = {0.3127, 0.3290};
    if (png->cicp_primaries == 0 || png->cicp_primaries == UNSPECIFIED) {
        if (png->from_srgb.curve == TR_CURVE_UNDECLARED)
            info->primaries = png->from_chrm;
        info->has_other_primaries &= info->primaries.white.y == 0;
        return;
    }
    if (png->cicp_primaries == BT2020)
        info->primaries = (tr_primaries){{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65};
    if (png->cicp_primaries == DISPLAY_P3)
        info->primaries = (tr_primaries){{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65};
    info->has_other_primaries = png->cicp_primaries != BT709 && info->primaries.white.y == 0;
}

static bool take_chunk(tr_reader *reader, const png_chunk *chunk, tr_error *error)
{
    png_state *png = reader->state;
    if (is(chunk, "IDAT")) {
        if (png->pixels_offset == 0)
            png->pixels_offset = chunk->offset - 8;
        png->packed_bytes += chunk->length;
    } else if (png->colour_type == COLOUR_PALETTE && (is(chunk, "PLTE") || is(chunk, "tRNS"))) {
        return read_palette(reader, chunk, error);
    } else if (is(chunk, "tRNS")) {
        if (png->stored_channels % 2 == 1 && chunk->length == 2 * png->stored_channels)
            png->key = *chunk;
    } else if (is(chunk, "eXIf")) {
        return read_exif(reader, chunk, error);
    } else if (is(chunk, "cICP") || is(chunk, "sRGB") || is(chunk, "gAMA")) {
        return read_transfer(reader, chunk, error);
    } else if (is(chunk, "iCCP")) {
        png->profile = *chunk;
    } else if (is(chunk, "cHRM")) {
        return read_chromaticities(reader, chunk, error);
    } else if (is(chunk, "acTL")) {
        png->animated = true;
    } else if (chunk->type[0] <= 'Z' && !is(chunk, "PLTE") && !is(chunk, "IEND")) {
        return tr_fail_damaged(error, "PNG", "it has an unexpected %s chunk", chunk->type);
    }
    return true;
}

static uint64_t filtered_bytes(const png_state *png, uint64_t width, uint64_t height)
{
    return width ? (1 + tr_divide_up(width * png->stored_channels * png->depth, 8)) * height : 0;
}

static uint64_t inflated_bytes(const png_state *png, const tr_image_info *info)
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

static bool finish_description(tr_reader *reader, tr_error *error)
{
    const png_state *png = reader->state;
    tr_frame *frame = &reader->frame;
    if (png->packed_bytes == 0)
        return tr_fail_damaged(error, "PNG", "it has no pixel data");
    if (png->colour_type == COLOUR_PALETTE)
        tr_palette_describe(tr_palette_channels(png->palette, png->palette_count), &frame->info);
    frame->info.channels += png->key.length > 0;
    /* The standard ranks the chunks so: cICP, iCCP, sRGB, gAMA. */
    frame->info.transfer =
        png->from_srgb.curve != TR_CURVE_UNDECLARED ? png->from_srgb : png->from_gama;
    if (png->from_cicp.curve != TR_CURVE_UNDECLARED)
        frame->info.transfer = png->from_cicp;
    else if (png->profile.length > 0 && !read_profile(reader, &png->profile, error))
        return false;
    if (!reader->options.as_stored)
        describe_primaries(png, &frame->info);
    if (png->animated)
        tr_frame_warn(frame, "only the still image of this animated PNG is read");
    return tr_frame_check_expansion(frame, inflated_bytes(png, &frame->info), png->packed_bytes,
                                    TR_EXPANSION_DEFLATE, error);
}

static bool open_png(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    tr_cursor cursor = {.input = &reader->input};
    uint8_t signature[SIGNATURE_BYTES];
    if (!tr_cursor_read(&cursor, signature, sizeof signature, error))
        return false;
    if (memcmp(signature, SIGNATURE, sizeof signature) != 0)
        return tr_fail_damaged(error, "PNG",
                               "its signature was changed, as by a transfer in text mode");
    png_chunk chunk;
    if (!next_chunk(&cursor, &chunk, error) || !read_header(reader, &chunk, error))
        return false;
    while (!is(&chunk, "IEND"))
        if (!tr_progress_check(progress, error) || !next_chunk(&cursor, &chunk, error) ||
            !take_chunk(reader, &chunk, error))
            return false;
    return finish_description(reader, error);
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
    const png_state *png = reader->state;
    return (pixel_chunks){.cursor = {.input = &reader->input, .position = png->pixels_offset},
                          .bytes_left = png->packed_bytes,
                          .progress = progress};
}

static bool next_pixel_chunk(pixel_chunks *chunks, png_chunk *chunk, tr_error *error)
{
    do {
        if (!tr_progress_check(chunks->progress, error) ||
            !next_chunk(&chunks->cursor, chunk, error))
            return false;
    } while (!is(chunk, "IDAT"));
    if (chunk->length > chunks->bytes_left)
        return tr_fail(error, TR_ERROR_INPUT, "the file changed while it was open");
    chunks->bytes_left -= chunk->length;
    return true;
}

static bool next_chunk_data(void *context, uint8_t **bytes, uint32_t *length, tr_error *error)
{
    pixel_chunks *chunks = context;
    png_chunk chunk = {0};
    while (chunk.length == 0 && chunks->bytes_left > 0) {
        if (!next_pixel_chunk(chunks, &chunk, error))
            return false;
        if (!chunks->data || chunk.length > chunks->room) {
            free(chunks->data);
            chunks->room = chunk.length;
            chunks->data = tr_alloc_pages(chunk.length, error);
        }
        if (!chunks->data || !read_chunk(chunks->cursor.input, &chunk, chunks->data, error))
            return false;
    }
    *bytes = chunks->data;
    *length = chunk.length;
    return true;
}

static bool read_in_bands(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const png_state *png = reader->state;
    pixel_chunks chunks = start_pixel_chunks(reader, rows->progress);
    const tr_png_stream stream = {.depth = png->depth,
                                  .stored_channels = png->stored_channels,
                                  .palette =
                                      png->colour_type == COLOUR_PALETTE ? png->palette : NULL,
                                  .palette_count = png->palette_count,
                                  .next_chunk_data = next_chunk_data,
                                  .context = &chunks};
    const bool ok = tr_png_read_bands(&stream, &reader->frame.info, rows, error);
    free(chunks.data);
    return ok;
}

static bool gather_pixels(const tr_reader *reader, uint8_t *packed, tr_progress *progress,
                          tr_error *error)
{
    pixel_chunks chunks = start_pixel_chunks(reader, progress);
    for (png_chunk chunk; chunks.bytes_left > 0; packed += chunk.length)
        if (!next_pixel_chunk(&chunks, &chunk, error) ||
            !read_chunk(&reader->input, &chunk, packed, error))
            return false;
    return true;
}

/* A palette image is passed off as grey, because stb_image does not check its indices. */
static uint8_t *decode(const tr_reader *reader, tr_progress *progress, tr_error *error)
{
    const png_state *png = reader->state;
    const tr_image_info *info = &reader->frame.info;
    uint8_t *file = tr_alloc(SIGNATURE_BYTES + 4 * CHUNK_OVERHEAD + HEADER_BYTES + png->key.length +
                                 png->packed_bytes,
                             1, error);
    if (!file)
        return NULL;
    uint8_t *end = mempcpy(file, SIGNATURE, SIGNATURE_BYTES);
    uint8_t *header = memcpy(add_chunk(&end, "IHDR", HEADER_BYTES), png->header, HEADER_BYTES);
    if (png->colour_type == COLOUR_PALETTE)
        header[9] = COLOUR_GREY;
    const bool ok =
        (png->key.length == 0 ||
         read_chunk(&reader->input, &png->key, add_chunk(&end, "tRNS", png->key.length), error)) &&
        gather_pixels(reader, add_chunk(&end, "IDAT", (uint32_t)png->packed_bytes), progress,
                      error);
    add_chunk(&end, "IEND", 0);
    const tr_input input = tr_input_from_memory(file, (size_t)(end - file));
    const tr_stb_request request = {.input = &input,
                                    .width = info->width,
                                    .height = info->height,
                                    .channels = png->stored_channels + (png->key.length > 0),
                                    .sixteen_bits = png->depth == 16,
                                    .inflated_bytes = inflated_bytes(png, info),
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
    const png_state *png = reader->state;
    const tr_image_info *info = &reader->frame.info;
    if (!tr_png_read_large(reader, rows, error))
        return false;
    if (png->key.length > 0)
        undo_stretch(png->depth, rows->pixels, tr_row_bytes(info) * info->height);
    if (png->colour_type != COLOUR_PALETTE)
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

static bool read_png(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const png_state *png = reader->state;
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
    const bool indexed = png->colour_type == COLOUR_PALETTE;
    undo_stretch(png->depth, pixels, indexed ? count : bytes);
    if (!indexed)
        return tr_stb_deliver(pixels, reader, rows);
    const bool ok = tr_palette_look_up(png->palette, png->palette_count, pixels, count,
                                       info->channels, rows->pixels, error);
    free(pixels);
    return ok;
}

static bool header_png(tr_reader *reader, tr_table *header, tr_error *error)
{
    tr_cursor cursor = {.input = &reader->input, .position = SIGNATURE_BYTES};
    for (png_chunk chunk = {0}; !is(&chunk, "IEND");) {
        if (!next_chunk(&cursor, &chunk, error))
            return false;
        if (is(&chunk, "IDAT") || is(&chunk, "fdAT"))
            continue;
        uint8_t *data = tr_alloc((uint64_t)chunk.length + 1, 1, error);
        const bool ok = data && read_chunk(&reader->input, &chunk, data, error) &&
                        tr_png_add_header(chunk.type, data, chunk.length, header, error);
        free(data);
        if (!ok)
            return false;
    }
    return true;
}

const tr_format tr_format_png = {.name = "png",
                                 .state_size = sizeof(png_state),
                                 .sniff = sniff_png,
                                 .open = open_png,
                                 .header = header_png,
                                 .read = read_png};
