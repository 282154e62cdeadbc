#include "formats/tiff/tags.h"

#include "formats/format.h"

#include <math.h>
#include <stdlib.h>
#include <tiffio.h>

static size_t width_of(const tr_tiff_tag *tag)
{
    return (size_t)TIFFDataWidth((TIFFDataType)tag->type);
}

bool tr_tiff_read_tags(const tr_input *input, uint64_t directory, tr_tiff_tags *tags,
                       tr_error *error)
{
    uint8_t bytes[20];
    tr_cursor cursor = {.input = input, .position = directory};
    *tags = (tr_tiff_tags){.input = input};
    if (!tr_input_read(input, 0, bytes, 4, error))
        return false;
    const bool big = tags->big_endian = bytes[0] == 'M';
    const size_t word = tr_get_uint(bytes + 2, 2, big) == TIFF_VERSION_BIG ? 8 : 4;
    if (!tr_cursor_read(&cursor, bytes, word == 8 ? 8 : 2, error))
        return false;
    const uint64_t count = TR_MIN(tr_get_uint(bytes, word == 8 ? 8 : 2, big), UINT16_MAX);
    if (!(tags->items = tr_alloc(count, sizeof *tags->items, error)))
        return false;
    for (; tags->count < count; tags->count++) {
        if (!tr_cursor_read(&cursor, bytes, 4 + 2 * word, error))
            return false;
        tr_tiff_tag *tag = &tags->items[tags->count];
        *tag = (tr_tiff_tag){(uint16_t)tr_get_uint(bytes, 2, big),
                             (uint16_t)tr_get_uint(bytes + 2, 2, big),
                             tr_get_uint(bytes + 4, word, big), cursor.position - word};
        if (tr_product(tag->count, width_of(tag)) > word)
            tag->offset = tr_get_uint(bytes + 4 + word, word, big);
    }
    return true;
}

const tr_tiff_tag *tr_tiff_find_tag(const tr_tiff_tags *tags, uint16_t number)
{
    for (uint32_t i = 0; i < tags->count; i++)
        if (tags->items[i].number == number)
            return &tags->items[i];
    return NULL;
}

bool tr_tiff_tag_text(const tr_tiff_tags *tags, const tr_tiff_tag *tag, char **text,
                      tr_error *error)
{
    *text = NULL;
    return !tag || width_of(tag) != 1 ||
           (*text = tr_input_read_text(tags->input, tag->offset, tag->count, error));
}

static double signed_number(const uint8_t *bytes, size_t width, bool big_endian)
{
    const size_t spare = 64 - 8 * width;
    return (double)((int64_t)(tr_get_uint(bytes, width, big_endian) << spare) >> spare);
}

static double number_of(const tr_tiff_tag *tag, const uint8_t *bytes, bool big)
{
    union {
        float single;
        double twice;
    } real;
    switch (tag->type) {
    case TIFF_RATIONAL:
        return (double)tr_get_uint(bytes, 4, big) / (double)tr_get_uint(bytes + 4, 4, big);
    case TIFF_SRATIONAL:
        return signed_number(bytes, 4, big) / signed_number(bytes + 4, 4, big);
    case TIFF_FLOAT:
    case TIFF_DOUBLE:
        tr_unpack((tr_encoding){TR_STORED_FLOAT, 8 * (uint32_t)width_of(tag), big}, bytes, 1,
                  &real);
        return tag->type == TIFF_FLOAT ? real.single : real.twice;
    case TIFF_SBYTE:
    case TIFF_SSHORT:
    case TIFF_SLONG:
    case TIFF_SLONG8:
        return signed_number(bytes, width_of(tag), big);
    default:
        return (double)tr_get_uint(bytes, width_of(tag), big);
    }
}

bool tr_tiff_tag_numbers(const tr_tiff_tags *tags, const tr_tiff_tag *tag, double *numbers,
                         size_t room, tr_error *error)
{
    const size_t width = tag ? width_of(tag) : 0;
    for (size_t i = 0; width > 0 && i < TR_MIN(room, tag->count); i++) {
        uint8_t bytes[8];
        if (!tr_input_read(tags->input, tag->offset + i * width, bytes, width, error))
            return false;
        numbers[i] = number_of(tag, bytes, tags->big_endian);
    }
    return true;
}
