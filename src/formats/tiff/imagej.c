#include "formats/tiff/imagej.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NO_FUNCTION 20
#define OPTICAL_DENSITY 21
#define NUMBER_SIZE 64

/* Writes the character at `*text` as UTF-8, and steps over it. Current versions of ImageJ write
 * µ as a backslash and "u00B5", and older ones as UTF-8 or Latin-1. */
static size_t take_character(const char **text, char bytes[4])
{
    const char *start = *text;
    const size_t length = tr_utf8_length(start);
    uint32_t code = (uint8_t)*start;
    char digits[5] = "";
    if (strncmp(start, "\\u", 2) == 0)
        snprintf(digits, sizeof digits, "%.4s", start + 2);
    const bool escaped = strspn(digits, "0123456789abcdefABCDEF") == 4;
    if (escaped)
        code = (uint32_t)strtoul(digits, NULL, 16);
    *text += escaped ? 6 : TR_MAX(length, 1);
    if (!escaped && length > 1) {
        memcpy(bytes, start, length);
        return length;
    }
    if (code < ' ' || (code >= 0xd800 && code < 0xe000))
        code = '?';
    const size_t count = code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
    for (size_t i = count - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(count == 1 ? code : count == 2 ? 0xc0 | code : 0xe0 | code);
    return count;
}

/* Keeps as many whole characters as fit, without spaces around them. Empty if the key is missing.
 */
static bool find_value(const char *text, const char *key, char *value, size_t size)
{
    char start[16];
    snprintf(start, sizeof start, "\n%s=", key);
    const char *found = strstr(text, start);
    const char *next = found ? found + strlen(start) : "";
    size_t used = 0;
    for (next += strspn(next, " "); !strchr("\r\n", *next);) {
        char bytes[4];
        const size_t length = take_character(&next, bytes);
        if (used + length >= size)
            break;
        memcpy(value + used, bytes, length);
        used += length;
    }
    while (used > 0 && value[used - 1] == ' ')
        used--;
    value[used] = '\0';
    return found != NULL;
}

static uint64_t find_size(const char *text, const char *key)
{
    char value[NUMBER_SIZE];
    find_value(text, key, value, sizeof value);
    const uint64_t size = strtoull(value, NULL, 10);
    return TR_MAX(size, 1);
}

static void parse_axes(const char *text, tr_imagej *imagej)
{
    char value[NUMBER_SIZE];
    imagej->channels = find_size(text, "channels");
    imagej->slices = find_size(text, "slices");
    imagej->times = find_size(text, "frames");
    imagej->slices_are_depths =
        strstr(text, "\nhyperstack=true") || find_value(text, "spacing", value, sizeof value);
    find_value(text, "order", value, sizeof value);
    const bool ordered =
        strlen(value) == 3 && strchr(value, 'c') && strchr(value, 'z') && strchr(value, 't');
    memcpy(imagej->order, ordered ? value : "czt", sizeof imagej->order);
    if (!find_value(text, "finterval", value, sizeof value) ||
        !tr_parse_double(value, &imagej->interval))
        imagej->interval = 0;
    if (!find_value(text, "tunit", imagej->time_unit, sizeof imagej->time_unit))
        memcpy(imagej->time_unit, "sec", sizeof "sec");
}

void tr_imagej_parse(const char *text, tr_imagej *imagej)
{
    char value[NUMBER_SIZE];
    *imagej = (tr_imagej){.function = NO_FUNCTION};
    if (find_value(text, "images", value, sizeof value))
        imagej->images = strtoull(value, NULL, 10);
    parse_axes(text, imagej);
    find_value(text, "unit", imagej->x_unit, sizeof imagej->x_unit);
    if (!find_value(text, "yunit", imagej->y_unit, sizeof imagej->y_unit))
        memcpy(imagej->y_unit, imagej->x_unit, sizeof imagej->y_unit);
    find_value(text, "vunit", imagej->value_unit, sizeof imagej->value_unit);
    if (strcasecmp(imagej->value_unit, "Gray Value") == 0)
        imagej->value_unit[0] = '\0';
    if (find_value(text, "cf", value, sizeof value) &&
        !tr_parse_integer(value, 0, INT32_MAX, &imagej->function))
        imagej->function = INT32_MAX;
    for (uint32_t i = 0; i < TR_MAPPING_COEFFICIENTS; i++) {
        const char key[] = {'c', (char)('0' + i), '\0'};
        if (!find_value(text, key, value, sizeof value) ||
            !tr_parse_double(value, &imagej->coefficients[i]))
            break;
        imagej->coefficient_count++;
    }
    imagej->clip_at_zero =
        find_value(text, "zeroclip", value, sizeof value) && strcmp(value, "true") == 0;
}

/* Outside its domain, each function gives what ImageJ gives. A NaN is skipped like any other. */

static double exponential(const double *c, double x)
{
    return c[0] * exp(c[1] * x);
}

static double power(const double *c, double x)
{
    return c[0] * pow(x, c[1]);
}

static double logarithm(const double *c, double x)
{
    return c[0] * (x == 0 ? -1000 : log(c[1] * x));
}

static double rodbard(const double *c, double x)
{
    return c[3] + (c[0] - c[3]) / (1 + pow(x / c[2], c[1]));
}

static double gamma_variate(const double *c, double x)
{
    if (x <= c[0])
        return 0;
    return c[1] > 0 && c[2] > 0 && c[3] > 0 ? c[1] * pow(x - c[0], c[2]) * exp((c[0] - x) / c[3])
                                            : NAN;
}

static double shifted_logarithm(const double *c, double x)
{
    return x > c[2] ? c[0] + c[1] * log(x - c[2]) : NAN;
}

static double inverse_rodbard(const double *c, double x)
{
    return x >= c[0] && x < c[3] ? c[2] * pow((x - c[0]) / (c[3] - x), 1 / c[1]) : 0;
}

static double decay(const double *c, double x)
{
    return c[0] * exp(-c[1] * x) + c[2];
}

static double gaussian(const double *c, double x)
{
    const double distance = (x - c[2]) / c[3];
    return c[0] + (c[1] - c[0]) * exp(-distance * distance / 2);
}

static double recovery(const double *c, double x)
{
    return c[0] * (1 - exp(-c[1] * x)) + c[2];
}

/* The light that is shown for a sample is c[0] + c[1] x, and black counts as half a level. */
static double optical_density(const double *c, double x)
{
    return log10(UINT8_MAX / fmax(c[0] + c[1] * x, 0.5));
}

#define NOTE(name) "ImageJ's calibration (" name ") applied"

/* Indexed by ImageJ's numbers. Its curve fitter knows more, but an image cannot carry them. */
static const struct {
    tr_mapping_function function;
    uint32_t coefficient_count;
    const char *note;
} functions[] = {
    {tr_polynomial, 2, NOTE("straight line")},
    {tr_polynomial, 3, NOTE("2nd degree polynomial")},
    {tr_polynomial, 4, NOTE("3rd degree polynomial")},
    {tr_polynomial, 5, NOTE("4th degree polynomial")},
    {exponential, 2, NOTE("exponential")},
    {power, 2, NOTE("power")},
    {logarithm, 2, NOTE("log")},
    {rodbard, 4, NOTE("Rodbard")},
    {gamma_variate, 4, NOTE("gamma variate")},
    {shifted_logarithm, 3, NOTE("shifted log")},
    {inverse_rodbard, 4, NOTE("Rodbard, NIH Image")},
    {decay, 3, NOTE("exponential with offset")},
    {gaussian, 4, NOTE("Gaussian")},
    {recovery, 3, NOTE("exponential recovery")},
};

static bool choose_function(const tr_imagej *imagej, bool shown_inverted, const tr_image_info *info,
                            tr_mapping *mapping)
{
    if (imagej->function == OPTICAL_DENSITY && info->bits == 8) {
        *mapping = (tr_mapping){
            .function = optical_density,
            .coefficients = {shown_inverted ? UINT8_MAX : 0, shown_inverted ? -1 : 1},
            .note = NOTE("optical density"),
        };
        return true;
    }
    const size_t number = (size_t)imagej->function;
    if (number >= TR_COUNT(functions) ||
        imagej->coefficient_count < functions[number].coefficient_count)
        return false;
    *mapping = (tr_mapping){
        .function = functions[number].function,
        /* ImageJ has no signed samples: it adds this as it loads them, and calibrates the sum. */
        .shift = info->bits == 16 && info->full_scale == INT16_MAX ? -INT16_MIN : 0,
        .clip_at_zero = imagej->clip_at_zero,
        .note = functions[number].note,
    };
    memcpy(mapping->coefficients, imagej->coefficients,
           functions[number].coefficient_count * sizeof(double));
    return true;
}

void tr_imagej_declare_mapping(const tr_imagej *imagej, bool shown_inverted, tr_frame *frame)
{
    const tr_image_info *info = &frame->info;
    /* ImageJ calibrates neither floats nor 8-bit colour. It takes 16-bit colour for three greys. */
    const bool calibrated = imagej->function != NO_FUNCTION && info->whole_numbers &&
                            info->bits <= 16 && (info->channels == 1 || info->bits == 16);
    if (calibrated && !choose_function(imagej, shown_inverted, info, &frame->mapping))
        tr_image_info_warn(&frame->info,
                           "ImageJ's calibration of the values is unknown or incomplete, and not "
                           "applied");
    else
        memcpy(frame->mapping.unit, imagej->value_unit, sizeof frame->mapping.unit);
}
