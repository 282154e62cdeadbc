/* Every option: its name, its help, and what it sets. */
#include "cli/option_table.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The index of `value` among `names`, or -1. */
static int32_t choose(const char *value, const char *const *names)
{
    for (int32_t i = 0; names[i]; i++)
        if (names[i][0] && strcmp(value, names[i]) == 0)
            return i;
    return -1;
}

#define SET_CHOICE(field, value, names)                                                            \
    (choose(value, names) >= 0 && ((field) = choose(value, names), true))

static bool parse_numbers(const char *text, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = tr_strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_count(const char *text, uint32_t low, uint32_t high, uint32_t *count)
{
    int64_t number;
    const bool valid = tr_parse_integer(text, low, high, &number);
    *count = (uint32_t)number;
    return valid;
}

static bool is_whole(double number, double low)
{
    return number == floor(number) && number >= low && number <= INT32_MAX;
}

static bool set_axis(tr_options *options, const char *value)
{
    return SET_CHOICE(options->request.axis, value, tr_axis_names);
}

static bool set_region(tr_options *options, const char *value)
{
    double n[4];
    if (!parse_numbers(value, n, 4) || !is_whole(n[0], INT32_MIN) || !is_whole(n[1], INT32_MIN) ||
        !is_whole(n[2], 1) || !is_whole(n[3], 1))
        return false;
    options->request.region =
        (tr_rect){(int32_t)n[0], (int32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]};
    return true;
}

static bool set_shape(tr_options *options, const char *value, tr_shape_kind kind, size_t count)
{
    tr_shape *shape = &options->request.shape;
    double n[4] = {0};
    if (!parse_numbers(value, n, count) || (shape->kind != TR_SHAPE_REGION && shape->kind != kind))
        return false;
    *shape = (tr_shape){kind, {n[0], n[1]}, {n[2], n[3]}, shape->width};
    return fmax(fmax(fabs(n[0]), fabs(n[1])), fmax(fabs(n[2]), fabs(n[3]))) <= TR_MAX_COORDINATE;
}

static bool set_line(tr_options *options, const char *value)
{
    return set_shape(options, value, TR_SHAPE_LINE, 4);
}

static bool set_radial(tr_options *options, const char *value)
{
    return set_shape(options, value, TR_SHAPE_RADIAL, 2);
}

static bool set_width(tr_options *options, const char *value)
{
    return parse_count(value, 1, TR_MAX_LINE_WIDTH, &options->request.shape.width);
}

static bool set_watch(tr_options *options, const char *value)
{
    (void)value;
    options->watch = true;
    return true;
}

static bool set_dark(tr_options *options, const char *value)
{
    options->dark = value;
    return value[0] != '\0';
}

static bool set_flat(tr_options *options, const char *value)
{
    options->flat = value;
    return value[0] != '\0';
}

static bool set_plot(tr_options *options, const char *value)
{
    return SET_CHOICE(options->plotting.quantity, value, tr_quantity_names) &&
           options->plotting.quantity != TR_QUANTITY_NORMAL;
}

static bool set_pin(tr_options *options, const char *value)
{
    if (options->plotting.pin_count == TR_MAX_PINS)
        return false;
    options->pin_files[options->plotting.pin_count++] = value;
    return value[0] != '\0';
}

static bool set_label(tr_options *options, const char *value)
{
    if (options->plotting.pin_count == 0)
        return false;
    options->plotting.pins[options->plotting.pin_count - 1].label = value;
    return true;
}

static bool set_compare(tr_options *options, const char *value)
{
    return SET_CHOICE(options->plotting.compare, value, tr_compare_names);
}

static bool set_align(tr_options *options, const char *value)
{
    return SET_CHOICE(options->plotting.align, value, tr_align_names);
}

static bool set_bins(tr_options *options, const char *value)
{
    return parse_count(value, 1, TR_MAX_BINS, &options->request.histogram.bins);
}

static bool set_range(tr_options *options, const char *value)
{
    double n[2];
    if (!parse_numbers(value, n, 2) || n[0] >= n[1])
        return false;
    tr_histogram_options *histogram = &options->request.histogram;
    *histogram = (tr_histogram_options){histogram->bins, true, n[0], n[1]};
    return true;
}

static bool set_above(tr_options *options, const char *value)
{
    options->request.has_above = true;
    return tr_parse_double(value, &options->request.above);
}

static bool set_at(tr_options *options, const char *value)
{
    double n[2];
    if (!parse_numbers(value, n, 2) || !is_whole(n[0], INT32_MIN) || !is_whole(n[1], INT32_MIN))
        return false;
    options->request.spot =
        (tr_spot_options){.has_start = true, .x = (int32_t)n[0], .y = (int32_t)n[1]};
    return true;
}

static bool set_prominence(tr_options *options, const char *value)
{
    tr_curve_options *curve = &options->request.curve;
    curve->has_prominence = true;
    return parse_numbers(value, &curve->prominence, 1) && curve->prominence >= 0;
}

static bool set_between(tr_options *options, const char *value)
{
    options->request.curve.has_cursors = true;
    return parse_numbers(value, options->request.curve.cursors, 2);
}

static bool set_surface(tr_options *options, const char *value)
{
    return SET_CHOICE(options->request.normal.surface, value, tr_surface_names);
}

static bool set_green(tr_options *options, const char *value)
{
    static const char *const names[] = {"up", "down", NULL};
    return SET_CHOICE(options->request.normal.green_down, value, names);
}

static bool set_height_scale(tr_options *options, const char *value)
{
    options->request.normal.has_height_scale = true;
    return tr_parse_double(value, &options->request.normal.height_scale);
}

static bool set_frame(tr_options *options, const char *value)
{
    options->frame_given = true;
    options->all_frames = strcmp(value, "all") == 0;
    options->frame = 0;
    return options->all_frames || parse_count(value, 0, UINT32_MAX, &options->frame);
}

static bool set_raw(tr_options *options, const char *value)
{
    tr_error unused;
    return tr_raw_layout_parse(value, &options->load.raw, &unused);
}

static bool set_scale(tr_options *options, const char *value)
{
    return tr_scale_parse(&options->request.scale, value);
}

static bool set_channel(tr_options *options, const char *value)
{
    return SET_CHOICE(options->request.values.channel, value, tr_channel_names);
}

static bool set_weights(tr_options *options, const char *value)
{
    return SET_CHOICE(options->request.values.weights, value, tr_weights_names);
}

static bool set_device(tr_options *options, const char *value)
{
    char *device = options->request.device;
    return value[0] && snprintf(device, TR_DEVICE_ID_SIZE, "%s", value) < TR_DEVICE_ID_SIZE;
}

static bool set_size(tr_options *options, const char *value)
{
    char width[TR_NUMBER_SIZE];
    const char *cross = strchr(value, 'x');
    const int length = (int)strcspn(value, "x");
    return snprintf(width, sizeof width, "%.*s", length, value) < TR_NUMBER_SIZE &&
           parse_count(width, 1, 65536, &options->width) &&
           parse_count(cross ? cross + 1 : value, 1, 65536, &options->height);
}

static bool set_variants(tr_options *options, const char *value)
{
    options->variants = value;
    return value[0] != '\0';
}

static bool set_sample(tr_options *options, const char *value)
{
    options->sample_given = true;
    return SET_CHOICE(options->sample, value, tr_sample_names) && options->sample != TR_SAMPLE_F64;
}

static bool set_iterations(tr_options *options, const char *value)
{
    return parse_count(value, 1, 1000000, &options->iterations);
}

static bool set_format(tr_options *options, const char *value)
{
    options->format_given = true;
    return SET_CHOICE(options->style.format, value, tr_table_format_names);
}

static bool set_delimiter(tr_options *options, const char *value)
{
    const char *text = strcmp(value, "tab") == 0 || strcmp(value, "\\t") == 0 ? "\t" : value;
    options->style.delimiter = text[0];
    return strlen(text) == 1 && tr_utf8_length(text) == 1 && !strchr("\"\r\n", text[0]);
}

static bool set_output(tr_options *options, const char *value)
{
    options->output = strcmp(value, "-") == 0 ? NULL : value;
    return value[0] != '\0';
}

#define SWITCH(function, field)                                                                    \
    static bool function(tr_options *options, const char *value)                                   \
    {                                                                                              \
        (void)value;                                                                               \
        options->field = true;                                                                     \
        return true;                                                                               \
    }

SWITCH(set_spread, request.spread)
SWITCH(set_normalise, plotting.normalise)
SWITCH(set_dips, request.curve.dips)
SWITCH(set_periods, request.curve.periods)
SWITCH(set_rebuild_z, request.normal.rebuild_z)
SWITCH(set_as_stored, load.as_stored)
SWITCH(set_linear, request.values.linear)
SWITCH(set_decimal_comma, style.decimal_comma)
SWITCH(set_file_column, file_column)
SWITCH(set_force, force)
SWITCH(set_timing, timing)
SWITCH(set_help, help)
SWITCH(set_version, version)

const tr_option tr_option_table[] = {
    {"axis", "columns|rows|frames", TR_OPTIONS_AXIS, set_axis, NULL,
     "what a table row stands for; only profile has frames"},
    {"line", "X0,Y0,X1,Y1", TR_OPTIONS_SHAPE, set_line,
     "X0,Y0,X1,Y1 near the image, and no --radial", "along this line, in steps of about a pixel"},
    {"width", "N", TR_OPTIONS_SHAPE, set_width, "a whole number from 1 to 10000",
     "average N such lines, one pixel apart"},
    {"radial", "X,Y", TR_OPTIONS_SHAPE, set_radial, "X,Y near the image, and no --line",
     "in rings about this point"},
    {"region", "X,Y,W,H", TR_OPTIONS_REGION, set_region,
     "X,Y,W,H in whole pixels, with W and H at least 1",
     "only this rectangle; 0,0 is the top left pixel"},
    {"spread", NULL, TR_OPTIONS_SPREAD, set_spread, NULL, "add the columns min, max and sd"},
    {"plot", "mean|sum|rgb", TR_OPTIONS_PLOT, set_plot, NULL,
     "what is normalised or compared; rgb adds red,green,blue"},
    {"normalise", NULL, TR_OPTIONS_PINS, set_normalise, NULL, "add each curve over its own peak"},
    {"pin", "TABLE", TR_OPTIONS_PINS, set_pin, "a CSV file's name, at most 8 times",
     "add the curve of a table exported earlier"},
    {"label", "TEXT", TR_OPTIONS_PINS, set_label, "a --pin before it",
     "name that pin in the header"},
    {"compare", "overlay|difference|ratio", TR_OPTIONS_PINS, set_compare, NULL,
     "also add the curve minus, or over, each pin"},
    {"align", "position|start", TR_OPTIONS_PINS, set_align, NULL,
     "pair points at one position, or in order from the first"},
    {"dips", NULL, TR_OPTIONS_DIPS, set_dips, NULL, "dark bands in place of peaks"},
    {"prominence", "P", TR_OPTIONS_PROMINENCE, set_prominence, "a number, 0 or more",
     "the least that counts (what stands out of the noise)"},
    {"between", "A,B", TR_OPTIONS_BETWEEN, set_between, "two positions in pixels, A,B",
     "where the cursors are (the profile's ends)"},
    {"periods", NULL, TR_OPTIONS_PERIODS, set_periods, NULL,
     "only the periods that stand out, strongest first"},
    {"bins", "N", TR_OPTIONS_BINS, set_bins, "a whole number from 1 to 1048576",
     "how many bins (256; fewer if integers need no more)"},
    {"range", "LO,HI", TR_OPTIONS_BINS, set_range, "LO,HI with LO below HI",
     "the values to count (the minimum to the maximum)"},
    {"at", "X,Y", TR_OPTIONS_AT, set_at, "X,Y in whole pixels",
     "a pixel of the spot (the brightest)"},
    {"above", "T", TR_OPTIONS_ABOVE, set_above, "a number",
     "the threshold (any: 0; spot: halfway up the values)"},
    {"as", "map|height", TR_OPTIONS_NORMAL, set_surface, NULL,
     "read as normals (default for colour) or heights"},
    {"green", "up|down", TR_OPTIONS_NORMAL, set_green, NULL,
     "a normal map's green: up (OpenGL) or down (DirectX)"},
    {"rebuild-z", NULL, TR_OPTIONS_NORMAL, set_rebuild_z, NULL,
     "work out z from a two-channel normal map"},
    {"height-scale", "S", TR_OPTIONS_NORMAL, set_height_scale, "a number",
     "pixels of height per unit (1; for 16-bit, 1/257)"},
    {"frame", "N|all", TR_OPTIONS_LOAD, set_frame, "a frame's number, from 0, or 'all'",
     "the frame of a stack, counted from 0"},
    {"raw", "WxH:TYPE[:OFFSET]", TR_OPTIONS_LOAD, set_raw,
     "WxH:TYPE[:OFFSET], such as 640x480:u16le, with a TYPE such as u8, u16le, u16be or f32le",
     "a headerless dump of u8, u16le, u16be, f32le, …"},
    {"as-stored", NULL, TR_OPTIONS_LOAD, set_as_stored, NULL,
     "do not turn, invert or calibrate as the file asks"},
    {"scale", "SIZE UNIT", TR_OPTIONS_LOAD, set_scale, "a size and a unit, such as 3.45um",
     "the size of a pixel, such as 3.45um"},
    {"channel", "luma|red|green|blue|alpha", TR_OPTIONS_VALUES, set_channel, NULL,
     "what is measured in a colour image (luma)"},
    {"weights", "709|601|equal", TR_OPTIONS_VALUES, set_weights, NULL,
     "how colour becomes luma (709)"},
    {"linear", NULL, TR_OPTIONS_VALUES, set_linear, NULL,
     "undo sRGB, or the file's own curve, first"},
    {"watch", NULL, TR_OPTIONS_WATCH, set_watch, NULL,
     "show each new image that is written to the file or the folder"},
    {"dark", "FILE", TR_OPTIONS_CORRECTION, set_dark, "a file's name", "subtract this dark frame"},
    {"flat", "FILE", TR_OPTIONS_CORRECTION, set_flat, "a file's name",
     "divide by this flat field, less the dark, over its mean"},
    {"device", "auto|gpu|cpu|host|ID", TR_OPTIONS_DEVICE, set_device, NULL,
     "where to compute; `transect-cli devices` lists ids"},
    {"variant", "NAME[,NAME]", TR_OPTIONS_BENCH, set_variants, "the names of variants",
     "only these variants of the experiment"},
    {"size", "N|WxH", TR_OPTIONS_BENCH, set_size, "N or WxH, in whole numbers from 1 to 65536",
     "one N×N or W×H size in place of a sweep"},
    {"sample", "u8|u16|f32", TR_OPTIONS_BENCH, set_sample, NULL, "the type of the test images"},
    {"iterations", "N", TR_OPTIONS_BENCH, set_iterations, "a whole number from 1 to 1000000",
     "how many timed runs each median is taken from"},
    {"format", "csv|json|text", TR_OPTIONS_OUTPUT, set_format, NULL,
     "text on a terminal and CSV elsewhere, unless given"},
    {"file-column", NULL, TR_OPTIONS_BATCH, set_file_column, NULL,
     "add the column file for one file, as for several"},
    {"delimiter", "C", TR_OPTIONS_STYLE, set_delimiter, "one character, or 'tab'",
     "between CSV cells: one character, or 'tab'"},
    {"decimal-comma", NULL, TR_OPTIONS_STYLE, set_decimal_comma, NULL,
     "write 1,5 for 1.5, with ; between cells"},
    {"output", "FILE", TR_OPTIONS_OUTPUT, set_output, "a file's name",
     "write the table here, whole or not at all"},
    {"force", NULL, TR_OPTIONS_OUTPUT, set_force, NULL,
     "replace a file that is not one of our tables"},
    {"timing", NULL, TR_OPTIONS_TIMING, set_timing, NULL,
     "the device and each phase, on standard error"},
    {"help", NULL, 0, set_help, NULL, "show this help"},
    {"version", NULL, 0, set_version, NULL, "show the version"},
    {0},
};
