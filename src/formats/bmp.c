/* Windows and OS/2 bitmaps. stb_image refuses run-length files and true colour with a palette. */
#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/sniff.h"

#include <stdlib.h>

#define FILE_HEADER_BYTES 14
#define OS2_HEADER_BYTES 12
#define WINDOWS_HEADER_BYTES 40
#define ALPHA_HEADER_BYTES 56
#define LONGEST_HEADER_BYTES 124

enum {
    PLAIN,
    RUN_LENGTH_8,
    RUN_LENGTH_4,
    BIT_FIELDS,
    ALPHA_BIT_FIELDS = 6,
};

enum {
    END_OF_ROW,
    END_OF_IMAGE,
    JUMP,
};

typedef struct {
    uint32_t shift;
    uint32_t top; /* the largest value */
} bit_field;

typedef struct {
    uint64_t offset;
    uint32_t header_bytes;
    uint32_t bits;
    uint32_t compression;
    bool top_down;
    bit_field fields[4];
    tr_colour palette[256];
    uint32_t palette_count;
} bmp_state;

static bool sniff_bmp(const tr_head *head)
{
    const uint32_t header_bytes = tr_get_le(head->bytes + FILE_HEADER_BYTES, 4);
    return tr_head_has(head, 0, "BM") && header_bytes >= OS2_HEADER_BYTES &&
           header_bytes <= LONGEST_HEADER_BYTES;
}

static bool is_run_length(const bmp_state *bmp)
{
    return bmp->compression == RUN_LENGTH_8 || bmp->compression == RUN_LENGTH_4;
}

static bool has_bit_fields(const bmp_state *bmp)
{
    return bmp->compression == BIT_FIELDS || bmp->compression == ALPHA_BIT_FIELDS;
}

static bool is_supported(const bmp_state *bmp)
{
    const uint32_t bits = bmp->bits;
    if (is_run_length(bmp))
        return bits == (bmp->compression == RUN_LENGTH_8 ? 8 : 4);
    if (has_bit_fields(bmp))
        return bits == 16 || bits == 32;
    return bmp->compression == PLAIN && bits > 0 && bits <= 32 && (32 % bits == 0 || bits == 24);
}

static uint64_t row_stride(const bmp_state *bmp, uint32_t width)
{
    return tr_round_up((uint64_t)width * bmp->bits, 32) / 8;
}

static bool read_palette(tr_reader *reader, uint32_t declared, tr_error *error)
{
    bmp_state *bmp = reader->state;
    const uint32_t start = FILE_HEADER_BYTES + bmp->header_bytes;
    const size_t size = bmp->header_bytes == OS2_HEADER_BYTES ? 3 : 4;
    uint64_t count = TR_MIN(declared ? declared : UINT32_MAX, 1U << bmp->bits);
    /* Some writers forget the palette when they work out the offset. */
    if (bmp->offset <= start)
        bmp->offset = start + count * size;
    count = TR_MIN(count, (bmp->offset - start) / size);
    uint8_t entries[4 * TR_COUNT(bmp->palette)];
    if (!tr_input_read(&reader->input, start, entries, count * size, error))
        return false;
    for (size_t i = 0; i < count; i++)
        bmp->palette[i] =
            (tr_colour){entries[i * size + 2], entries[i * size + 1], entries[i * size], UINT8_MAX};
    bmp->palette_count = (uint32_t)count;
    tr_palette_describe(tr_palette_channels(bmp->palette, bmp->palette_count), &reader->frame.info);
    return true;
}

/* Channels of unequal width are stretched to a common one, of at least 8 bits. */
static bool read_bit_fields(tr_reader *reader, tr_error *error)
{
    static const uint32_t usual_masks[2][4] = {{0xff0000, 0xff00, 0xff}, {0x7c00, 0x03e0, 0x001f}};
    bmp_state *bmp = reader->state;
    tr_image_info *info = &reader->frame.info;
    uint8_t masks[16] = {0};
    const bool has_alpha =
        bmp->compression == ALPHA_BIT_FIELDS || bmp->header_bytes >= ALPHA_HEADER_BYTES;
    if (has_bit_fields(bmp) &&
        !tr_input_read(&reader->input, FILE_HEADER_BYTES + WINDOWS_HEADER_BYTES, masks,
                       has_alpha ? 16 : 12, error))
        return false;
    uint32_t widest = 8;
    uint32_t narrowest = 32;
    for (size_t i = 0; i < 4; i++) {
        const uint32_t mask =
            has_bit_fields(bmp) ? tr_get_le(masks + 4 * i, 4) : usual_masks[bmp->bits == 16][i];
        if (mask == 0)
            continue;
        const uint32_t shift = (uint32_t)__builtin_ctz(mask);
        const uint32_t width = (uint32_t)__builtin_popcount(mask);
        if (width > 16 || mask >> shift != (1U << width) - 1)
            return tr_fail_damaged(error, "BMP", "a colour mask has gaps or more than 16 bits");
        bmp->fields[i] = (bit_field){shift, mask >> shift};
        widest = TR_MAX(widest, width);
        narrowest = TR_MIN(narrowest, width);
    }
    if (narrowest == 32)
        return tr_fail_damaged(error, "BMP", "its colour masks are empty");
    tr_encoding_describe((tr_encoding){.bits = widest}, info);
    info->channels = bmp->fields[3].top ? 4 : 3;
    if (narrowest < widest)
        tr_image_info_add_note(info, "colours stretched to %u bits", widest);
    return true;
}

static bool open_bmp(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    bmp_state *bmp = reader->state;
    tr_frame *frame = &reader->frame;
    uint8_t start[FILE_HEADER_BYTES + 4];
    uint8_t header[LONGEST_HEADER_BYTES] = {0};
    if (!tr_input_read(&reader->input, 0, start, sizeof start, error))
        return false;
    bmp->offset = tr_get_le(start + 10, 4);
    bmp->header_bytes = TR_MIN(tr_get_le(start + FILE_HEADER_BYTES, 4), LONGEST_HEADER_BYTES);
    if (!tr_input_read(&reader->input, FILE_HEADER_BYTES, header, bmp->header_bytes, error))
        return false;
    const size_t side_bytes = bmp->header_bytes == OS2_HEADER_BYTES ? 2 : 4;
    const int64_t width = (int32_t)tr_get_le(header + 4, side_bytes);
    const int64_t height = (int32_t)tr_get_le(header + 4 + side_bytes, side_bytes);
    bmp->top_down = height < 0;
    bmp->bits = tr_get_le(header + 6 + 2 * side_bytes, 2);
    bmp->compression = tr_get_le(header + 16, 4);
    if (!is_supported(bmp))
        return tr_fail(error, TR_ERROR_INPUT,
                       "a BMP file with %u bits a pixel and compression %u is not read; save it as "
                       "PNG or TIFF",
                       bmp->bits, bmp->compression);
    if (width < 0)
        return tr_fail_damaged(error, "BMP", "its width is negative");
    if (!tr_frame_set_size(frame, (uint64_t)width, (uint64_t)llabs(height), 3, error) ||
        !(bmp->bits <= 8 ? read_palette(reader, tr_get_le(header + 32, 4), error)
                         : read_bit_fields(reader, error)))
        return false;
    if (bmp->offset < FILE_HEADER_BYTES + bmp->header_bytes)
        return tr_fail_damaged(error, "BMP", "its pixels start inside its header");
    if (is_run_length(bmp))
        return tr_frame_check_expansion(frame, (uint64_t)width * frame->info.height,
                                        reader->input.length, TR_EXPANSION_UNBOUNDED, error);
    frame->band_rows = 1;
    return tr_input_require(&reader->input, bmp->offset,
                            row_stride(bmp, frame->info.width) * frame->info.height, error);
}

static void split_fields(const bmp_state *bmp, const tr_image_info *info, const uint8_t *stored,
                         uint8_t *pixels)
{
    const uint32_t full_scale = (uint32_t)info->full_scale;
    for (size_t x = 0; x < info->width; x++) {
        const uint32_t word = tr_get_le(stored + x * (bmp->bits / 8), bmp->bits / 8);
        for (size_t channel = 0; channel < info->channels; channel++) {
            const bit_field field = bmp->fields[channel];
            uint32_t value = word >> field.shift & field.top;
            if (field.top != full_scale && field.top != 0)
                value = (value * full_scale + field.top / 2) / field.top;
            tr_sample_set(info->sample, pixels, x * info->channels + channel, value);
        }
    }
}

static bool read_plain(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const bmp_state *bmp = reader->state;
    const tr_image_info *info = &reader->frame.info;
    const size_t stride = row_stride(bmp, info->width);
    const uint32_t first = bmp->top_down ? rows->first : info->height - rows->first - rows->count;
    uint8_t *stored = tr_alloc(rows->count * stride + info->width, 1, error);
    if (!stored)
        return false;
    uint8_t *indices = stored + rows->count * stride;
    bool ok = tr_input_read(&reader->input, bmp->offset + first * stride, stored,
                            rows->count * stride, error);
    for (size_t y = 0; ok && y < rows->count; y++) {
        uint8_t *pixels =
            rows->pixels + (bmp->top_down ? y : rows->count - 1 - y) * tr_row_bytes(info);
        if (bmp->bits > 8) {
            split_fields(bmp, info, stored + y * stride, pixels);
            continue;
        }
        tr_unpack((tr_encoding){.bits = bmp->bits}, stored + y * stride, info->width, indices);
        ok = tr_palette_look_up(bmp->palette, bmp->palette_count, indices, info->width,
                                info->channels, pixels, error);
    }
    free(stored);
    return ok;
}

typedef struct {
    const bmp_state *bmp;
    const tr_image_info *info;
    tr_cursor cursor;
    uint8_t *indices;
    uint64_t x;
    uint64_t y;
} run_decoder;

/* Runs may reach into the padding at the end of a row, but no further. */
static bool put_run(run_decoder *decoder, const uint8_t *packed, uint32_t count, tr_error *error)
{
    const tr_image_info *info = decoder->info;
    uint8_t run[256];
    if (decoder->x + count > tr_round_up(info->width, 8))
        return tr_fail_damaged(error, "BMP", "a run of pixels leaves the image");
    tr_unpack((tr_encoding){.bits = decoder->bmp->bits}, packed, count, run);
    const uint64_t y = decoder->bmp->top_down ? decoder->y : info->height - 1 - decoder->y;
    if (decoder->x < info->width)
        memcpy(decoder->indices + y * info->width + decoder->x, run,
               TR_MIN(count, info->width - decoder->x));
    decoder->x += count;
    return true;
}

static bool decode_command(run_decoder *decoder, tr_error *error)
{
    uint8_t command[2];
    uint8_t packed[256];
    if (!tr_cursor_read(&decoder->cursor, command, 2, error))
        return false;
    if (command[0] > 0)
        return put_run(decoder, memset(packed, command[1], command[0]), command[0], error);
    if (command[1] > JUMP)
        return tr_cursor_read(&decoder->cursor, packed,
                              tr_round_up((uint64_t)command[1] * decoder->bmp->bits, 16) / 8,
                              error) &&
               put_run(decoder, packed, command[1], error);
    if (command[1] == JUMP) {
        if (!tr_cursor_read(&decoder->cursor, command, 2, error))
            return false;
        decoder->x += command[0];
        decoder->y += command[1];
    } else {
        decoder->x = 0;
        decoder->y = command[1] == END_OF_ROW ? decoder->y + 1 : decoder->info->height;
    }
    return true;
}

/* Pixels that the runs jump over have the palette's first colour. */
static bool read_runs(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const bmp_state *bmp = reader->state;
    const tr_image_info *info = &reader->frame.info;
    const size_t count = (size_t)info->width * info->height;
    run_decoder decoder = {.bmp = bmp,
                           .info = info,
                           .cursor = {.input = &reader->input, .position = bmp->offset},
                           .indices = tr_alloc(count, 1, error)};
    bool ok = decoder.indices != NULL;
    while (ok && decoder.y + (decoder.x >= info->width) < info->height)
        ok = decode_command(&decoder, error) &&
             (decoder.x > 0 || tr_progress_step(rows->progress, decoder.y, info->height, error));
    ok = ok && tr_palette_look_up(bmp->palette, bmp->palette_count, decoder.indices, count,
                                  info->channels, rows->pixels, error);
    free(decoder.indices);
    return ok;
}

static bool read_bmp(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    return is_run_length(reader->state) ? read_runs(reader, rows, error)
                                        : read_plain(reader, rows, error);
}

static bool header_bmp(tr_reader *reader, tr_table *header, tr_error *error)
{
    const bmp_state *bmp = reader->state;
    uint8_t fields[32];
    if (bmp->header_bytes < sizeof fields)
        return true;
    if (!tr_input_read(&reader->input, FILE_HEADER_BYTES, fields, sizeof fields, error))
        return false;
    tr_header_add_numbers(header, "XPelsPerMeter", &(double){tr_get_le(fields + 24, 4)}, 1);
    tr_header_add_numbers(header, "YPelsPerMeter", &(double){tr_get_le(fields + 28, 4)}, 1);
    return true;
}

const tr_format tr_format_bmp = {
    .name = "bmp",
    .state_size = sizeof(bmp_state),
    .sniff = sniff_bmp,
    .open = open_bmp,
    .header = header_bmp,
    .read = read_bmp,
};
