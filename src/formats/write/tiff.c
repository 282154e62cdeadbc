/* One uncompressed strip, with the pixel size and the units as ImageJ has them. */
#include "base/number.h"
#include "formats/write/writer.h"

#include <math.h>
#include <tiff.h>

/* The header is followed by these, in this order, each at a fixed place. */
#define NAME_AT 16
#define DIRECTORY_AT 48
#define VALUES_AT 512
#define SAMPLES_AT 2048

typedef struct {
    tr_text directory, values;
    uint32_t count;
    size_t word; /* the bytes of an offset: 4, or 8 in a BigTIFF */
} tags;

static void append_number(tr_text *out, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        tr_text_append_char(out, (char)(number >> 8 * i));
}

static void pad_to(tr_text *out, size_t length)
{
    while (out->length < length && !out->out_of_memory)
        tr_text_append_char(out, '\0');
}

/* `value` is the value itself if that fits in a word, and otherwise where it is. */
static void add_tag(tags *all, uint16_t tag, TIFFDataType type, size_t count, uint64_t value)
{
    append_number(&all->directory, tag, 2);
    append_number(&all->directory, type, 2);
    append_number(&all->directory, count, all->word);
    append_number(&all->directory, value, all->word);
    all->count++;
}

/* The best fraction of two 32-bit numbers, by continued fractions, so 1 / 3.45 is exactly 20 / 69.
 */
static uint64_t rational_of(double number)
{
    double above[2] = {0, 1}, below[2] = {1, 0}, rest = number;
    while (!(below[1] > 0 && fabs(above[1] / below[1] - number) <= 4e-16 * number)) {
        const double whole = floor(rest);
        const double top = whole * above[1] + above[0], bottom = whole * below[1] + below[0];
        if (!(top <= UINT32_MAX && bottom <= UINT32_MAX))
            break;
        above[0] = above[1];
        above[1] = top;
        below[0] = below[1];
        below[1] = bottom;
        rest = 1 / (rest - whole);
    }
    return (uint64_t)below[1] << 32 | (uint64_t)above[1];
}

static void add_resolution(tags *all, uint16_t tag, double size)
{
    const uint64_t rational = rational_of(size > 0 ? 1 / size : 1);
    add_tag(all, tag, TIFF_RATIONAL, 1, all->word == 8 ? rational : VALUES_AT + all->values.length);
    append_number(&all->values, rational, 8);
}

/* ImageJ's description is ASCII, with Java's escapes. */
static void add_text(tr_text *out, const char *key, const char *text)
{
    tr_text_printf(out, "%s=", key);
    for (size_t length; *text; text += TR_MAX(length, 1)) {
        length = tr_utf8_length(text);
        uint32_t code = (uint8_t)*text & (length > 1 ? 0xffU >> (length + 1) : 0xffU);
        for (size_t i = 1; i < length; i++)
            code = code << 6 | ((uint8_t)text[i] & 0x3f);
        if (code >= ' ' && code <= '~' && code != '\\')
            tr_text_append_char(out, (char)code);
        else
            tr_text_printf(out, "\\u%04X", code > 0xffff ? '?' : code);
    }
    tr_text_append_char(out, '\n');
}

/* The steps of the columns and the rows. One that a resolution cannot hold is in pixels. */
static void find_axes(const tr_scale *scale, tr_linear_axis axes[2])
{
    for (size_t i = 0; i < 2; i++) {
        axes[i] = scale->axes[i];
        if (!(axes[i].step > 0)) {
            axes[i] = (tr_linear_axis){.step = i == 0 ? scale->x : scale->y};
            memcpy(axes[i].unit, scale->unit, sizeof axes[i].unit);
        }
        if (!(axes[i].step > 0x1p-31 && axes[i].step < 0x1p31))
            axes[i] = (tr_linear_axis){.unit = "pixel"};
    }
}

static void add_description(tags *all, const tr_image_info *info, const tr_linear_axis axes[2])
{
    tr_text *out = &all->values;
    const size_t start = out->length;
    char digits[TR_NUMBER_SIZE];
    tr_text_append(out, "ImageJ=1.11a\nimages=1\n");
    if (axes[0].step > 0 || axes[1].step > 0)
        add_text(out, "unit", axes[0].unit);
    if (strcmp(axes[0].unit, axes[1].unit) != 0)
        add_text(out, "yunit", axes[1].unit);
    for (size_t i = 0; i < 2; i++)
        if (axes[i].origin != 0)
            add_text(out, i == 0 ? "xorigin" : "yorigin",
                     tr_format_double(-axes[i].origin / axes[i].step, digits));
    if (info->value_unit[0])
        add_text(out, "vunit", info->value_unit);
    tr_text_append_char(out, '\0');
    add_tag(all, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, out->length - start, VALUES_AT + start);
    pad_to(out, tr_round_up(out->length, 2));
}

static void add_mosaic(tags *all, tr_mosaic mosaic)
{
    uint32_t filters = 0;
    for (uint32_t i = 0; i < 4; i++)
        filters |= (uint32_t)tr_mosaic_colour(mosaic, i % 2, i / 2) << 8 * i;
    add_tag(all, TIFFTAG_CFAREPEATPATTERNDIM, TIFF_SHORT, 2, 2 << 16 | 2);
    add_tag(all, TIFFTAG_CFAPATTERN, TIFF_BYTE, 4, filters);
}

static void add_tags(tags *all, const tr_image_info *info, uint64_t bytes)
{
    const TIFFDataType offset_type = all->word == 8 ? TIFF_LONG8 : TIFF_LONG;
    tr_linear_axis axes[2];
    find_axes(&info->scale, axes);
    add_tag(all, TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, info->width);
    add_tag(all, TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, info->height);
    add_tag(all, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 1, 8 * tr_sample_size(info->sample));
    add_tag(all, TIFFTAG_COMPRESSION, TIFF_SHORT, 1, COMPRESSION_NONE);
    add_tag(all, TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1,
            info->mosaic ? PHOTOMETRIC_CFA : PHOTOMETRIC_MINISBLACK);
    add_description(all, info, axes);
    add_tag(all, TIFFTAG_STRIPOFFSETS, offset_type, 1, SAMPLES_AT);
    add_tag(all, TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1, 1);
    add_tag(all, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, info->height);
    add_tag(all, TIFFTAG_STRIPBYTECOUNTS, offset_type, 1, bytes);
    add_resolution(all, TIFFTAG_XRESOLUTION, axes[0].step);
    add_resolution(all, TIFFTAG_YRESOLUTION, axes[1].step);
    add_tag(all, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, 1, RESUNIT_NONE);
    add_tag(all, TIFFTAG_SOFTWARE, TIFF_ASCII, sizeof TR_WRITTEN_BY, NAME_AT);
    add_tag(all, TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, 1,
            tr_sample_is_float(info->sample) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    if (info->mosaic)
        add_mosaic(all, info->mosaic);
}

static void header(const tr_image_info *info, tr_text *out, tr_sample_layout *layout)
{
    (void)layout;
    const uint64_t bytes = (uint64_t)info->width * info->height * tr_sample_size(info->sample);
    const bool is_big = bytes > UINT32_MAX - SAMPLES_AT;
    tags all = {.word = is_big ? 8 : 4};
    add_tags(&all, info, bytes);
    tr_text_append_bytes(out, is_big ? "II+\0\x08\0\0\0" : "II*\0", all.word);
    append_number(out, DIRECTORY_AT, all.word);
    pad_to(out, NAME_AT);
    tr_text_append(out, TR_WRITTEN_BY);
    pad_to(out, DIRECTORY_AT);
    append_number(out, all.count, is_big ? 8 : 2);
    out->out_of_memory |= all.directory.out_of_memory || all.values.out_of_memory;
    if (!out->out_of_memory) {
        tr_text_append_bytes(out, all.directory.data, all.directory.length);
        pad_to(out, VALUES_AT);
        tr_text_append_bytes(out, all.values.data, all.values.length);
        pad_to(out, SAMPLES_AT);
    }
    tr_text_clear(&all.directory);
    tr_text_clear(&all.values);
}

static bool is_own(const tr_head *head)
{
    return tr_head_has(head, NAME_AT, TR_WRITTEN_BY "\0");
}

const tr_image_writer tr_tiff_writer = {"tif tiff", header, is_own};
