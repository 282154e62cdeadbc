#include "analysis/reading.h"

#include "analysis/camera_parameters.h"
#include "analysis/reference_frames.h"
#include "base/number.h"
#include "operations/plot_parameters.h"
#include "operations/saturation_level.h"

#include <stdio.h>
#include <string.h>

/* Reads one part of a slice, which may be left out, and moves past it. */
static bool parse_bound(const char **text, bool *given, int64_t *bound)
{
    char digits[TR_NUMBER_SIZE];
    const size_t length = strcspn(*text, ":");
    snprintf(digits, sizeof digits, "%.*s", (int)length, *text);
    *text += length;
    *given = length > 0;
    return !*given || (length < sizeof digits &&
                       tr_parse_integer(digits, -(int64_t)UINT32_MAX, UINT32_MAX, bound));
}

static bool parse_frames(const char *text, tr_frames *frames)
{
    *frames = (tr_frames){.is_slice = strchr(text, ':') || strcmp(text, "all") == 0, .step = 1};
    if (!frames->is_slice)
        return tr_parse_integer(text, 0, UINT32_MAX, &frames->start);
    if (strcmp(text, "all") == 0)
        return true;
    if (!parse_bound(&text, &frames->has_start, &frames->start))
        return false;
    text++;
    if (!parse_bound(&text, &frames->has_stop, &frames->stop))
        return false;
    text += *text == ':';
    bool has_step;
    return parse_bound(&text, &has_step, &frames->step) && *text == '\0' && frames->step != 0;
}

static bool check_frames(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    tr_frames frames;
    if (!parse_frames(argument->text, &frames))
        return false;
    if (!frames.is_slice)
        tr_text_printf(tidy, "%u", (uint32_t)frames.start);
    return true;
}

static bool check_plane(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    tr_plane plane;
    char text[TR_AXES_TEXT_SIZE];
    if (!tr_plane_parse(argument->text, &plane))
        return false;
    tr_text_append(tidy, tr_plane_print(&plane, text));
    return true;
}

static bool check_raw(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    tr_raw_layout layout;
    tr_error unused;
    return tr_raw_layout_parse(argument->text, &layout, &unused);
}

static bool check_dataset(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->text[0] && strlen(argument->text) < sizeof((tr_load_options){0}).dataset;
}

static bool check_scale(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    tr_scale scale;
    char digits[TR_NUMBER_SIZE];
    if (!tr_scale_parse(&scale, argument->text))
        return false;
    tr_text_printf(tidy, "%s%s", tr_format_double(scale.x, digits), scale.unit);
    return true;
}

static bool check_no_data(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    double value;
    char digits[TR_NUMBER_SIZE];
    if (!tr_parse_double(argument->text, &value))
        return strcmp(argument->text, "none") == 0;
    tr_text_append(tidy, tr_format_double(value, digits));
    return true;
}

tr_load_options tr_dark_load_options_of(const tr_arguments *arguments)
{
    tr_load_options options = tr_load_options_of(arguments);
    /* In the dark, 0 is an ordinary reading. */
    if (options.no_data == TR_NO_DATA_GIVEN && options.no_data_value == 0)
        options.no_data = TR_NO_DATA_OF_FILE;
    return options;
}

static tr_image *in_role(const char *role, tr_image *image, tr_error *error)
{
    if (!image)
        tr_error_set(error, error->kind, "as the %s: %s", role, error->message);
    return image;
}

static void *load_dark(const char *path, const tr_arguments *others, tr_error *error)
{
    const tr_load_options options = tr_dark_load_options_of(others);
    return in_role("dark frame", tr_read_dark(path, &options, error), error);
}

static void *load_flat(const char *path, const tr_arguments *others, tr_error *error)
{
    const tr_load_options options = tr_load_options_of(others);
    return in_role("flat field", tr_read_flat(path, &options, error), error);
}

static void release_image(void *image)
{
    tr_image_unref(image);
}

const tr_parameter tr_parameter_frame = {
    .name = "frame",
    .kind = TR_PARAMETER_TEXT,
    .value = "N|A:B[:STEP]|all",
    .help = "the frame of a stack, counted from 0, or a slice as in Python",
    .expected = "a frame's number, from 0, a slice such as 10:20:2, or 'all'",
    .check = check_frames,
    .may_be_number = true,
};

const tr_parameter tr_parameter_plane = {
    .name = "plane",
    .kind = TR_PARAMETER_TEXT,
    .value = "c=N,z=N,t=N",
    .help = "fix some of a stack's axes; the frames are what is left",
    .expected = "some of the axes c, z and t, each once and counted from 0, such as c=1,z=0",
    .check = check_plane,
};

/* In the order of tr_mosaic. */
const tr_parameter tr_parameter_bayer = {
    .name = "bayer",
    .kind = TR_PARAMETER_CHOICE,
    .value = "RGGB|GRBG|GBRG|BGGR",
    .help = "the image is a colour mosaic, with these sites at its top left",
};

const tr_parameter tr_parameter_raw = {
    .name = "raw",
    .kind = TR_PARAMETER_TEXT,
    .value = "WxH:TYPE[:OFFSET]",
    .help = "a headerless dump of u8, u16le, u16be, f32le, …",
    .expected =
        "WxH:TYPE[:OFFSET], such as 640x480:u16le, with a TYPE such as u8, u16le, u16be or f32le",
    .check = check_raw,
};

const tr_parameter tr_parameter_dataset = {
    .name = "dataset",
    .kind = TR_PARAMETER_TEXT,
    .value = "PATH",
    .help = "the dataset of an HDF5 file, or the layer or channel of an OpenEXR file",
    .expected = "a name of under 512 bytes, such as /entry/data/data",
    .check = check_dataset,
};

const tr_parameter tr_parameter_as_stored = {
    .name = "as-stored",
    .help = "the bare samples, with nothing that the file declares applied",
};

const tr_parameter tr_parameter_no_data = {
    .name = "no-data",
    .kind = TR_PARAMETER_TEXT,
    .value = "V|none",
    .help = "skip the samples stored as V, in place of the file's no-data value",
    .expected = "a number, or 'none'",
    .check = check_no_data,
    .may_be_number = true,
};

const tr_parameter tr_parameter_scale = {
    .name = "scale",
    .kind = TR_PARAMETER_TEXT,
    .value = "SIZE UNIT",
    .help = "the size of a pixel, such as 3.45um",
    .expected = "a size and a unit, such as 3.45um",
    .check = check_scale,
};

const tr_parameter tr_parameter_channel = {
    .name = "channel",
    .kind = TR_PARAMETER_CHOICE,
    .value = "luma|red|green|blue|alpha|green1|green2",
    .help = "what is measured in a colour image or a mosaic",
    .usual = "luma",
};

const tr_parameter tr_parameter_weights = {
    .name = "weights",
    .kind = TR_PARAMETER_CHOICE,
    .value = "709|601|equal|file",
    .help = "how colour becomes luma; file is 709 unless the file gives its primaries",
    .usual = "file",
};

const tr_parameter tr_parameter_linear = {
    .name = "linear",
    .help = "first undo sRGB, or the curve that the file declares",
};

const tr_parameter tr_parameter_luminance = {
    .name = "luminance",
    .help = "values in cd/m², as the file declares them or its exposure suggests",
};

const tr_parameter tr_parameter_dark = {
    .name = "dark",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "subtract this dark frame, or the mean of a stack or a folder",
    .expected = "a file's name",
    .load = load_dark,
    .release = release_image,
};

const tr_parameter tr_parameter_flat = {
    .name = "flat",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE",
    .help = "divide by this flat field, less the dark, over its mean",
    .expected = "a file's name",
    .load = load_flat,
    .release = release_image,
};

const tr_parameter *const tr_file_parameters[] = {
    &tr_parameter_frame,     &tr_parameter_plane,   &tr_parameter_raw,     &tr_parameter_bayer,
    &tr_parameter_as_stored, &tr_parameter_dataset, &tr_parameter_no_data, NULL};
const tr_parameter *const tr_value_parameters[] = {&tr_parameter_scale,
                                                   &tr_parameter_channel,
                                                   &tr_parameter_weights,
                                                   &tr_parameter_linear,
                                                   &tr_parameter_bits,
                                                   &tr_parameter_saturation,
                                                   NULL};
const tr_parameter *const tr_correction_parameters[] = {&tr_parameter_dark, &tr_parameter_flat,
                                                        NULL};

tr_load_options tr_load_options_of(const tr_arguments *arguments)
{
    tr_load_options options = {.as_stored = tr_given(arguments, &tr_parameter_as_stored),
                               .camera = tr_camera_settings_of(arguments)};
    const char *raw = tr_string(arguments, &tr_parameter_raw);
    tr_error unused;
    if (raw)
        tr_raw_layout_parse(raw, &options.raw, &unused);
    const char *dataset = tr_string(arguments, &tr_parameter_dataset);
    snprintf(options.dataset, sizeof options.dataset, "%s", dataset ? dataset : "");
    if (tr_given(arguments, &tr_parameter_plane))
        tr_plane_parse(tr_string(arguments, &tr_parameter_plane), &options.plane);
    options.mosaic =
        (tr_mosaic)(TR_MOSAIC_RGGB + (int)tr_number(arguments, &tr_parameter_bayer, -1));
    options.as_light = tr_given(arguments, &tr_parameter_luminance);
    options.as_colour = tr_channel_is_colour(tr_values_of(arguments).channel) ||
                        tr_number(arguments, &tr_parameter_plot, 0) == TR_QUANTITY_RGB;
    const char *no_data = tr_string(arguments, &tr_parameter_no_data);
    if (no_data)
        options.no_data =
            tr_parse_double(no_data, &options.no_data_value) ? TR_NO_DATA_GIVEN : TR_NO_DATA_NONE;
    return options;
}

tr_values tr_values_of(const tr_arguments *arguments)
{
    return (tr_values){.channel = (tr_channel)tr_number(arguments, &tr_parameter_channel, 0),
                       .weights =
                           (tr_weights)tr_number(arguments, &tr_parameter_weights, TR_WEIGHTS_FILE),
                       .linear = tr_given(arguments, &tr_parameter_linear),
                       .luminance = tr_given(arguments, &tr_parameter_luminance)};
}

tr_scale tr_scale_of(const tr_arguments *arguments, const tr_image_info *info)
{
    const char *given = tr_string(arguments, &tr_parameter_scale);
    tr_scale scale = info->scale;
    if (given)
        tr_scale_parse(&scale, given);
    return scale;
}

tr_frames tr_frames_of(const tr_arguments *arguments)
{
    const char *given = tr_string(arguments, &tr_parameter_frame);
    tr_frames frames;
    parse_frames(given ? given : "0", &frames);
    return frames;
}

/* A negative bound counts from the end. Going backwards, −1 then stands for "past the first". */
static int64_t place_of(int64_t bound, int64_t length, bool backwards)
{
    bound += bound < 0 ? length : 0;
    return TR_MIN(TR_MAX(bound, 0 - backwards), length - backwards);
}

uint32_t tr_frames_count(const tr_frames *frames, uint32_t frame_count, uint32_t *first)
{
    *first = (uint32_t)frames->start;
    if (!frames->is_slice)
        return 1;
    const bool backwards = frames->step < 0;
    const int64_t length = frame_count, stride = backwards ? -frames->step : frames->step;
    const int64_t start = frames->has_start ? place_of(frames->start, length, backwards)
                          : backwards       ? length - 1
                                            : 0;
    const int64_t stop = frames->has_stop ? place_of(frames->stop, length, backwards)
                         : backwards      ? -1
                                          : length;
    const int64_t span = backwards ? start - stop : stop - start;
    *first = (uint32_t)TR_MAX(start, 0);
    return span > 0 ? (uint32_t)((span + stride - 1) / stride) : 0;
}
