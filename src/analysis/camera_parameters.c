#include "analysis/camera_parameters.h"

#include "base/number.h"
#include "sources/cameras/pixel_format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Returns the unit's usual spelling, or NULL. A bare number could be in any, and is refused. */
static const char *parse_time(const char *text, double *number, double *seconds)
{
    static const struct {
        const char *typed, *usual;
        double in_a_second;
    } units[] = {{"s", "s", 1},
                 {"ms", "ms", 1e3},
                 {"us", "us", 1e6},
                 {"µs", "us", 1e6},
                 {"\u03bcs", "us", 1e6}};
    char *unit;
    *number = tr_strtod(text, &unit);
    unit += strspn(unit, " ");
    for (size_t i = 0; *number > 0 && isfinite(*number) && i < TR_COUNT(units); i++)
        if (strcasecmp(unit, units[i].typed) == 0) {
            *seconds = *number / units[i].in_a_second;
            return units[i].usual;
        }
    return NULL;
}

static bool check_exposure(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    double number, seconds;
    char digits[TR_NUMBER_SIZE];
    const char *unit = parse_time(argument->text, &number, &seconds);
    if (unit)
        tr_text_printf(tidy, "%s%s", tr_format_double(number, digits), unit);
    return unit != NULL;
}

static bool parse_size(const char *text, tr_camera_settings *settings)
{
    return tr_parse_size(text, TR_MAX_SIDE, &settings->width, &settings->height);
}

static bool check_size(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return parse_size(argument->text, &(tr_camera_settings){0});
}

static bool check_format(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    const bool is_yuyv = strcasecmp(argument->text, "YUYV") == 0;
    const tr_pixel_format *format = tr_pixel_format_named(is_yuyv ? "YUV422_8" : argument->text);
    if (format)
        tr_text_append(tidy, format->name);
    return format != NULL;
}

const tr_parameter tr_parameter_exposure = {
    .name = "exposure",
    .kind = TR_PARAMETER_TEXT,
    .value = "TIME UNIT",
    .help = "a camera's exposure, such as 5ms, in place of its automatic one",
    .expected = "a time in s, ms or us, such as 5ms",
    .check = check_exposure,
};

const tr_parameter tr_parameter_camera_gain = {
    .name = "camera-gain",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "DB",
    .help = "a camera's gain, in dB or else in its own steps",
    .expected = "a number",
};

const tr_parameter tr_parameter_camera_rate = {
    .name = "camera-rate",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "a camera's frames a second",
    .expected = "a number of frames a second, from 0.001 to 1000000",
    .low = 1e-3,
    .high = 1e6,
};

const tr_parameter tr_parameter_camera_size = {
    .name = "camera-size",
    .kind = TR_PARAMETER_TEXT,
    .value = "WxH",
    .help = "the size of a camera's frames",
    .expected = "a size such as 640x480",
    .check = check_size,
};

const tr_parameter tr_parameter_camera_format = {
    .name = "camera-format",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME",
    .help = "a camera's pixel format, such as Mono12",
    .expected = "a pixel format, such as Mono8, Mono12p, Mono12Packed, BayerRG8 or YUYV",
    .check = check_format,
};

const tr_parameter *const tr_camera_parameters[] = {
    &tr_parameter_exposure,    &tr_parameter_camera_gain,   &tr_parameter_camera_rate,
    &tr_parameter_camera_size, &tr_parameter_camera_format, NULL};

const tr_parameter tr_parameter_count = {
    .name = "count",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "stop after N frames",
    .expected = "a number of frames, from 1",
    .low = 1,
    .high = INT32_MAX,
    .whole = true,
};

tr_camera_settings tr_camera_settings_of(const tr_arguments *arguments)
{
    tr_camera_settings settings = {.has_gain = tr_given(arguments, &tr_parameter_camera_gain),
                                   .gain = tr_number(arguments, &tr_parameter_camera_gain, 0),
                                   .rate = tr_number(arguments, &tr_parameter_camera_rate, 0),
                                   .frame_count =
                                       (uint32_t)tr_number(arguments, &tr_parameter_count, 0)};
    const char *exposure = tr_string(arguments, &tr_parameter_exposure);
    const char *size = tr_string(arguments, &tr_parameter_camera_size);
    const char *format = tr_string(arguments, &tr_parameter_camera_format);
    double number;
    if (exposure)
        parse_time(exposure, &number, &settings.exposure_s);
    if (size)
        parse_size(size, &settings);
    snprintf(settings.format, sizeof settings.format, "%s", format ? format : "");
    return settings;
}
