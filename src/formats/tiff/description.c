#include "formats/tiff/description.h"

#include "base/number.h"
#include "formats/format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define VALUE_SIZE 48

/* Copies the text after `key`, up to one of `ends`. The key must start before `limit`. */
static bool find_value(const char *text, const char *limit, const char *key, const char *ends,
                       char value[VALUE_SIZE])
{
    const char *found = memmem(text, (size_t)(limit - text), key, strlen(key));
    if (!found)
        return false;
    found += strlen(key);
    found += *found == '"' || *found == '\'';
    snprintf(value, VALUE_SIZE, "%.*s", (int)TR_MIN(strcspn(found, ends), VALUE_SIZE), found);
    return true;
}

/* Undoes the ways in which "µm" and "Å" are escaped. */
static const char *plain_unit(const char *unit)
{
    static const char *const escapes[][2] = {{"\\u00B5m", "um"},      {"\\u03BCm", "um"},
                                             {"&#181;m", "um"},       {"&#xB5;m", "um"},
                                             {"&#956;m", "um"},       {"\\u00C5", "angstrom"},
                                             {"\\u212B", "angstrom"}, {"&#197;", "angstrom"}};
    for (size_t i = 0; i < TR_COUNT(escapes); i++)
        if (strcasecmp(unit, escapes[i][0]) == 0)
            return escapes[i][1];
    return unit;
}

/* A scale has one unit, so there is none if the axes differ in theirs. */
static tr_scale make_scale(double x, const char *x_unit, double y, const char *y_unit)
{
    tr_scale scale = {0};
    tr_scale other = {0};
    const bool valid = tr_scale_set(&scale, x, y, plain_unit(x_unit)) &&
                       tr_scale_set(&other, x, y, plain_unit(y_unit));
    return valid && strcmp(scale.unit, other.unit) == 0 ? scale : (tr_scale){0};
}

static bool is_print_resolution(const char *unit, double resolution)
{
    static const double usual[] = {72, 96, 150, 300};
    for (size_t i = 0; strncmp(unit, "inch", 4) == 0 && i < TR_COUNT(usual); i++)
        if (fabs(resolution - usual[i]) < 0.1)
            return true;
    return false;
}

static tr_tiff_description parse_imagej(const char *text, const double pixel_size[2])
{
    const char *end = text + strlen(text);
    tr_tiff_description description = {.is_imagej = true,
                                       .has_calibration = strstr(text, "\ncf=") != NULL};
    char value[VALUE_SIZE];
    char y_unit[VALUE_SIZE];
    if (find_value(text, end, "\nimages=", "\r\n", value))
        description.images = strtoull(value, NULL, 10);
    if (find_value(text, end, "\nunit=", "\r\n", value) && pixel_size[0] > 0 &&
        !is_print_resolution(value, 1 / pixel_size[0])) {
        const bool has_y_unit = find_value(text, end, "\nyunit=", "\r\n", y_unit);
        description.scale = make_scale(pixel_size[0], value, pixel_size[pixel_size[1] > 0],
                                       has_y_unit ? y_unit : value);
    }
    return description;
}

static tr_scale parse_pixels_element(const char *start, const char *end)
{
    char sizes[2][VALUE_SIZE];
    char units[2][VALUE_SIZE] = {"um", "um"};
    if (!find_value(start, end, "PhysicalSizeX=", "\"'", sizes[0]))
        return (tr_scale){0};
    find_value(start, end, "PhysicalSizeXUnit=", "\"'", units[0]);
    find_value(start, end, "PhysicalSizeYUnit=", "\"'", units[1]);
    const size_t y = find_value(start, end, "PhysicalSizeY=", "\"'", sizes[1]);
    return make_scale(tr_strtod(sizes[0], NULL), units[0], tr_strtod(sizes[y], NULL), units[y]);
}

/* The pixel size, if all of the file's images agree on it. */
static tr_scale parse_ome(const char *text)
{
    tr_scale agreed = {0};
    for (const char *start = strstr(text, "Pixels "); start; start = strstr(start, "Pixels ")) {
        const bool is_element = start > text && (start[-1] == '<' || start[-1] == ':');
        const char *end = strchrnul(start, '>');
        const tr_scale scale = parse_pixels_element(start, end);
        start = end;
        if (!is_element)
            continue;
        if (!tr_scale_is_set(&scale) ||
            (tr_scale_is_set(&agreed) &&
             (scale.x != agreed.x || scale.y != agreed.y || strcmp(scale.unit, agreed.unit) != 0)))
            return (tr_scale){0};
        agreed = scale;
    }
    return agreed;
}

static uint64_t count_samples(const char *shape)
{
    uint64_t samples = 1;
    for (char *end = NULL; *shape >= '0' && *shape <= '9'; shape = end + strspn(end, ", "))
        samples = tr_product(samples, strtoull(shape, &end, 10));
    return samples;
}

tr_tiff_description tr_tiff_parse_description(const char *text, const double pixel_size[2])
{
    static const char shape_key[] = "\"shape\": [";
    if (strncmp(text, "ImageJ=", 7) == 0)
        return parse_imagej(text, pixel_size);
    if (strstr(text, "<OME") || strstr(text, ":OME"))
        return (tr_tiff_description){.scale = parse_ome(text)};
    const char *shape = strstr(text, shape_key);
    if (text[0] == '{' && shape && strstr(text, "\"truncated\": true"))
        return (tr_tiff_description){.samples = count_samples(shape + sizeof shape_key - 1)};
    return (tr_tiff_description){0};
}
