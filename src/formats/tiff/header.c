#include "formats/tiff/header.h"

#include "formats/format.h"
#include "formats/tiff/tags.h"

#include <inttypes.h>
#include <libexif/exif-tag.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#define MOST_NUMBERS 64
#define KEY_SIZE 256

/* libexif knows EXIF's tags, and most of those of TIFF itself. */
static void name_tag(uint16_t number, ExifIfd kind, char name[KEY_SIZE])
{
    static const struct {
        uint16_t number;
        const char *name;
    } others[] = {{TIFFTAG_MINSAMPLEVALUE, "MinSampleValue"},
                  {TIFFTAG_MAXSAMPLEVALUE, "MaxSampleValue"},
                  {TIFFTAG_PAGENAME, "PageName"},
                  {TIFFTAG_PAGENUMBER, "PageNumber"},
                  {TIFFTAG_HOSTCOMPUTER, "HostComputer"},
                  {TIFFTAG_PREDICTOR, "Predictor"},
                  {TIFFTAG_COLORMAP, "ColorMap"},
                  {TIFFTAG_TILEWIDTH, "TileWidth"},
                  {TIFFTAG_TILELENGTH, "TileLength"},
                  {TIFFTAG_EXTRASAMPLES, "ExtraSamples"},
                  {TIFFTAG_SAMPLEFORMAT, "SampleFormat"},
                  {TIFFTAG_XMLPACKET, "XMP"},
                  {TR_TAG_MODEL_PIXEL_SCALE, "ModelPixelScale"},
                  {TR_TAG_MODEL_TIEPOINT, "ModelTiepoint"},
                  {TR_TAG_MODEL_TRANSFORMATION, "ModelTransformation"},
                  {TR_TAG_GEO_KEYS, "GeoKeyDirectory"},
                  {TR_TAG_ZEISS_SEM, "Zeiss"},
                  {TR_TAG_FEI_SFEG, "FEI"},
                  {TR_TAG_FEI_HELIOS, "FEI"},
                  {TR_TAG_GDAL_METADATA, "GDAL_METADATA"},
                  {TR_TAG_GDAL_NO_DATA, "GDAL_NODATA"}};
    const char *known = exif_tag_get_name_in_ifd((ExifTag)number, kind);
    if (!known && kind != EXIF_IFD_GPS)
        known = exif_tag_get_name_in_ifd((ExifTag)number,
                                         kind == EXIF_IFD_0 ? EXIF_IFD_EXIF : EXIF_IFD_0);
    for (size_t i = 0; i < TR_COUNT(others); i++)
        if (others[i].number == number)
            known = others[i].name;
    if (known)
        snprintf(name, KEY_SIZE, "%s", known);
    else
        snprintf(name, KEY_SIZE, "Tag%u", number);
}

/* Instruments and ImageJ write a setting on each line, some of them under [headings]. */
static void add_settings(tr_table *header, const char *name, const char *text)
{
    char section[64] = "", key[KEY_SIZE];
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n"), before = strcspn(line, "=\r\n");
        if (line[0] == '[' && line[length - 1] == ']') {
            snprintf(section, sizeof section, "%.*s.", (int)length - 2, line + 1);
        } else if (before < length && before < KEY_SIZE / 2) {
            snprintf(key, sizeof key, "%s.%s%.*s", name, section, (int)before, line);
            tr_header_add_bytes(header, key, strlen(key), line + before + 1, length - before - 1);
        } else if (length > 0) {
            tr_header_add_bytes(header, name, strlen(name), line, length);
        }
        line += length;
    }
}

static bool is_text(const tr_tiff_tag *tag, const char *bytes)
{
    size_t length = tag->count;
    while (length > 0 && bytes[length - 1] == '\0')
        length--;
    for (size_t i = 0; tag->type != TIFF_ASCII && i < length; i++)
        if ((uint8_t)bytes[i] < ' ' && (bytes[i] < '\t' || bytes[i] > '\r'))
            return false;
    return tag->type == TIFF_ASCII || length >= 4;
}

static bool add_tag(const tr_tiff_tags *tags, const tr_tiff_tag *tag, ExifIfd kind,
                    tr_table *header, tr_error *error)
{
    char name[KEY_SIZE], remark[64], *text = NULL;
    double numbers[MOST_NUMBERS];
    name_tag(tag->number, kind, name);
    const uint64_t bytes = tr_product(tag->count, (uint64_t)TIFFDataWidth(tag->type));
    const bool is_there = bytes > 0 && tr_input_require(tags->input, tag->offset, bytes, error);
    bool ok = !is_there || tr_tiff_tag_text(tags, tag, &text, error);
    if (!ok || !is_there) {
        tr_header_add(header, name, tag->count == 0 ? "" : "(cut off or damaged)");
    } else if (text && is_text(tag, text)) {
        if (strpbrk(text, "\r\n") && !strchr("<{", text[strspn(text, " \r\n")]))
            add_settings(header, name, text);
        else
            tr_header_add(header, name, text);
    } else if (tag->count > MOST_NUMBERS) {
        snprintf(remark, sizeof remark, "(%" PRIu64 " %s)", tag->count, text ? "bytes" : "numbers");
        tr_header_add(header, name, remark);
    } else if ((ok = tr_tiff_tag_numbers(tags, tag, numbers, MOST_NUMBERS, error))) {
        tr_header_add_numbers(header, name, numbers, tag->count);
    }
    free(text);
    return ok;
}

static bool is_place_in_file(uint16_t number)
{
    return number == TIFFTAG_STRIPOFFSETS || number == TIFFTAG_STRIPBYTECOUNTS ||
           number == TIFFTAG_TILEOFFSETS || number == TIFFTAG_TILEBYTECOUNTS ||
           number == TIFFTAG_SUBIFD || number == TIFFTAG_EXIFIFD || number == TIFFTAG_GPSIFD ||
           number == TIFFTAG_INTEROPERABILITYIFD;
}

/* Editors often leave metadata that points nowhere. That is said in a row, and hides no other. */
static bool add_directory(const tr_input *input, uint64_t offset, ExifIfd kind, tr_tiff_tags *tags,
                          tr_table *header, tr_error *error)
{
    if (!tr_tiff_read_tags(input, offset, tags, error)) {
        tr_header_add(header, kind == EXIF_IFD_GPS ? "GPS" : "EXIF", "(cut off or damaged)");
        return error->kind == TR_ERROR_INPUT;
    }
    for (const tr_tiff_tag *tag = tags->items; tag < tags->items + tags->count; tag++)
        if (!is_place_in_file(tag->number) && !add_tag(tags, tag, kind, header, error))
            return false;
    return true;
}

static bool add_linked(const tr_tiff_tags *from, uint16_t link, ExifIfd kind, tr_table *header,
                       tr_error *error)
{
    double offset = 0;
    tr_tiff_tags tags = {0};
    const bool ok = tr_tiff_tag_numbers(from, tr_tiff_find_tag(from, link), &offset, 1, error) &&
                    (!(offset > 0 && offset < 0x1p62) ||
                     add_directory(from->input, (uint64_t)offset, kind, &tags, header, error));
    free(tags.items);
    return ok;
}

bool tr_tiff_add_header(const tr_input *input, uint64_t directory, tr_table *header,
                        tr_error *error)
{
    tr_tiff_tags tags;
    const bool ok = add_directory(input, directory, EXIF_IFD_0, &tags, header, error) &&
                    add_linked(&tags, TIFFTAG_EXIFIFD, EXIF_IFD_EXIF, header, error) &&
                    add_linked(&tags, TIFFTAG_GPSIFD, EXIF_IFD_GPS, header, error);
    free(tags.items);
    return ok;
}

bool tr_exif_add_header(const uint8_t *exif, size_t length, tr_table *header, tr_error *error)
{
    const size_t skip = length >= 6 && memcmp(exif, "Exif", 5) == 0 ? 6 : 0;
    const tr_input input = tr_input_from_memory(exif + skip, length - skip);
    return input.length < 8 ||
           tr_tiff_add_header(&input, tr_get_uint(input.bytes + 4, 4, input.bytes[0] == 'M'),
                              header, error);
}
