#include "formats/png/header.h"

#include "formats/tiff/header.h"

#include <stdlib.h>
#include <zlib.h>

#define MOST_TEXT_BYTES (UINT64_C(16) << 20)
#define MOST_FIELDS 8

/* The start of the string after this one, or the end of the data. */
static const char *next_string(const char *string, const char *end)
{
    return string < end ? TR_MIN(string + strlen(string) + 1, end) : end;
}

static bool add_deflated(tr_table *header, const char *key, const char *packed, size_t length,
                         tr_error *error)
{
    uLongf size = TR_MIN((length + 1) * TR_EXPANSION_DEFLATE, MOST_TEXT_BYTES);
    char *text = tr_alloc(size + 1, 1, error);
    if (!text)
        return false;
    const int status = uncompress((Bytef *)text, &size, (const Bytef *)packed, length);
    tr_header_add(header, key, status == Z_OK ? text : "(damaged, or over 16 MiB)");
    free(text);
    return status != Z_MEM_ERROR || tr_fail(error, TR_ERROR_MEMORY, "out of memory");
}

/* After the key, zTXt has a byte for the method. iTXt has a flag, that byte, a language and a
 * translated key. */
static bool add_text(char kind, const char *key, const char *end, tr_table *header, tr_error *error)
{
    const char *text = next_string(key, end);
    const bool deflated = kind == 'z' || (kind == 'i' && *text);
    text += TR_MIN(kind == 'i' ? 2 : kind == 'z', end - text);
    if (kind == 'i')
        text = next_string(next_string(text, end), end);
    if (deflated)
        return add_deflated(header, key, text, (size_t)(end - text), error);
    tr_header_add(header, key, text);
    return true;
}

/* Each digit is the size of a field in bytes. */
static const char *fields_of(const char *type)
{
    static const char *const layouts[][2] = {
        {"IHDR", "4411111"}, {"pHYs", "441"},  {"gAMA", "4"}, {"cHRM", "44444444"},
        {"sBIT", "1111"},    {"cICP", "1111"}, {"sRGB", "1"}, {"tIME", "211111"}};
    for (size_t i = 0; i < TR_COUNT(layouts); i++)
        if (strcmp(type, layouts[i][0]) == 0)
            return layouts[i][1];
    return "";
}

bool tr_png_add_header(const char *type, const uint8_t *data, size_t length, tr_table *header,
                       tr_error *error)
{
    const char *text = (const char *)data;
    if (strcmp(type, "tEXt") == 0 || strcmp(type, "zTXt") == 0 || strcmp(type, "iTXt") == 0)
        return add_text(type[0], text, text + length, header, error);
    if (strcmp(type, "eXIf") == 0)
        return tr_exif_add_header(data, length, header, error);
    if (strcmp(type, "iCCP") == 0)
        tr_header_add(header, type, text);
    double numbers[MOST_FIELDS];
    size_t count = 0, at = 0;
    for (const char *field = fields_of(type); *field && at + (size_t)(*field - '0') <= length;
         at += (size_t)(*field++ - '0'))
        numbers[count++] = tr_get_be(data + at, (size_t)(*field - '0'));
    if (count > 0)
        tr_header_add_numbers(header, type, numbers, count);
    return true;
}
