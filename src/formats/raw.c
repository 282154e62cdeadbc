/* Headerless dumps of grey frames, laid out as the user says. */
#include "base/number.h"
#include "formats/common/raster.h"
#include "formats/sniff.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    tr_raster raster;
    char warning[160];
} raw_state;

/* "u8", or a letter, the bits and a byte order, as in "i16le". */
static bool parse_type(const char *type, tr_encoding *encoding)
{
    static const char kinds[] = "uif";
    const char *kind = type[0] ? strchr(kinds, type[0]) : NULL;
    if (!kind || type[1] < '1' || type[1] > '9')
        return false;
    char *order;
    const unsigned long bits = strtoul(type + 1, &order, 10);
    *encoding = (tr_encoding){(tr_stored_kind)(kind - kinds), (uint32_t)bits, order[0] == 'b'};
    const bool has_order = strcmp(order, "le") == 0 || strcmp(order, "be") == 0;
    return (bits == 8 || bits == 16 || bits == 32 || bits == 64) &&
           tr_encoding_is_valid(*encoding) && (has_order || (bits == 8 && order[0] == '\0'));
}

/* Ends `text` at the first of `separators` and returns what follows, or NULL. */
static char *split(char *text, const char *separators)
{
    char *separator = text ? strpbrk(text, separators) : NULL;
    if (!separator)
        return NULL;
    *separator = '\0';
    return separator + 1;
}

bool tr_raw_layout_parse(const char *text, tr_raw_layout *layout, tr_error *error)
{
    char copy[96];
    const bool fits = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy;
    char *type = split(copy, ":");
    const char *offset_text = split(type, ":");
    const char *height_text = split(copy, "xX");
    int64_t width;
    int64_t height;
    int64_t offset = 0;
    if (!fits || !type || !height_text || !tr_parse_integer(copy, 1, INT64_MAX, &width) ||
        !tr_parse_integer(height_text, 1, INT64_MAX, &height) ||
        (offset_text && !tr_parse_integer(offset_text, 0, INT64_MAX, &offset)))
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' is not a layout: write WxH:TYPE[:OFFSET], as in 640x480:u16le", text);
    tr_encoding encoding;
    if (!parse_type(type, &encoding))
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' is not a sample type: use u8 or i8, or one of u16, i16, u32, i32, "
                       "u64, i64, f16, f32 and f64 followed by le or be",
                       type);
    if (!tr_image_check_size((uint64_t)width, (uint64_t)height, error)) {
        error->kind = TR_ERROR_USAGE;
        return false;
    }
    *layout = (tr_raw_layout){(uint32_t)width, (uint32_t)height, "", (uint64_t)offset};
    snprintf(layout->type, sizeof layout->type, "%s", type);
    return true;
}

static bool select_raw(tr_reader *reader, uint32_t index, tr_error *error)
{
    raw_state *raw = reader->state;
    const tr_raw_layout *layout = &reader->options.raw;
    if (!tr_frame_set_size(&reader->frame, layout->width, layout->height, 1, error))
        return false;
    tr_raster_describe(&raw->raster, &reader->frame);
    raw->raster.offset = layout->offset + index * tr_raster_bytes(&raw->raster);
    if (raw->warning[0])
        tr_image_info_warn(&reader->frame.info, raw->warning);
    return true;
}

static bool open_raw(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    raw_state *raw = reader->state;
    if (!parse_type(reader->options.raw.type, &raw->raster.encoding))
        return tr_fail(error, TR_ERROR_USAGE, "'%s' is not a sample type",
                       reader->options.raw.type);
    if (!select_raw(reader, 0, error))
        return false;
    const uint64_t frame_bytes = tr_raster_bytes(&raw->raster);
    if (!tr_input_require(&reader->input, raw->raster.offset, frame_bytes, error))
        return tr_fail(error, TR_ERROR_INPUT, "%s (or the --raw layout is wrong)", error->message);
    const uint64_t bytes = reader->input.length - raw->raster.offset;
    reader->frame_count = (uint32_t)TR_MIN(bytes / frame_bytes, INT32_MAX);
    if (bytes % frame_bytes != 0)
        snprintf(raw->warning, sizeof raw->warning,
                 "%" PRIu64 " bytes after the last whole frame ignored (is the layout right?)",
                 bytes % frame_bytes);
    return true;
}

static bool read_raw(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const raw_state *raw = reader->state;
    return tr_raster_read(&raw->raster, &reader->input, rows, error);
}

const tr_format tr_format_raw = {.name = "raw",
                                 .state_size = sizeof(raw_state),
                                 .open = open_raw,
                                 .select = select_raw,
                                 .read = read_raw};
