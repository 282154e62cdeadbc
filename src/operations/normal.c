/* normal: the average normal of the region, or of each of its columns or rows. */
#include "operations/axis.h"

#include "backends/accumulator.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/length.h"
#include "operations/normal_check.h"
#include "operations/plot_parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEGREES (180 / M_PI)

/* A part of a mean of unit vectors that is smaller than this is rounding, and has no direction. */
#define ROUNDING 1e-12

enum {
    AS_AUTO,
    AS_MAP,
    AS_HEIGHT,
};

static const tr_parameter as = {
    .name = "as",
    .kind = TR_PARAMETER_CHOICE,
    .value = "auto|map|height",
    .help = "read as normals or as heights (auto: colour is a map)",
};

static const tr_parameter green = {
    .name = "green",
    .kind = TR_PARAMETER_CHOICE,
    .value = "up|down",
    .help = "a normal map's green: up (OpenGL) or down (DirectX)",
    .usual = "up",
};

static const tr_parameter rebuild_z = {
    .name = "rebuild-z",
    .help = "work out z from a two-channel normal map",
};

static const tr_parameter x_in_alpha = {
    .name = "x-in-alpha",
    .help = "x is in alpha and y in green, as games pack them",
};

static const tr_parameter check_map = {
    .name = "check",
    .help = "add the columns green, off_length and facing_away",
};

/* A height may be negative, for a map of depths. `unit->unit` is empty for a plain number. */
static bool read_height(const char *text, double *height, tr_scale *unit)
{
    char *rest;
    *height = tr_strtod(text, &rest) + 0.0;
    *unit = (tr_scale){0};
    return rest != text && isfinite(*height) &&
           (*rest == '\0' || tr_scale_set(unit, 1, 1, rest + strspn(rest, " ")));
}

static bool check_height(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    double height;
    tr_scale unit;
    char digits[TR_NUMBER_SIZE];
    if (!read_height(argument->text, &height, &unit))
        return false;
    tr_text_printf(tidy, "%s%s", tr_format_double(height, digits), unit.unit);
    return true;
}

static const tr_parameter height_scale = {
    .name = "height-scale",
    .kind = TR_PARAMETER_TEXT,
    .value = "S",
    .help = "how high a value of 1 is: a length such as 10nm, or pixel widths",
    .expected = "a number, or a length such as 10nm",
    .check = check_height,
    .may_be_number = true,
};

static bool is_by_columns(const tr_arguments *arguments)
{
    return tr_axis_of(arguments) == TR_AXIS_COLUMNS;
}

static const tr_column columns[] = {
    {"x", "x", "px", "The column.", .when = is_by_columns},
    {"y", "y", "px", "The row.", .when = tr_is_by_rows},
    {"nx", "x", "", .help = "The part of the mean normal, made unit length, that points right."},
    {"ny", "y", "", .help = "The part that points up."},
    {"nz", "z", "", .help = "The part that points at the viewer."},
    {"length", "Length", "", .help = "The mean's length: 1 for a plane, and less when rough."},
    {"tilt_deg", "Tilt", "°", .help = "Its angle from z."},
    {"azimuth_deg", "Azimuth", "°", .help = "The way it leans, anticlockwise from x."},
    {"count", "Pixels", "", .help = "How many normals were averaged."},
    {"position_UNIT", "Position", "UNIT", "The column or row, in the scale's unit.",
     .with = &tr_parameter_axis},
    {"green", "Green", "", "The way, up or down, that leaves its slopes the less curl.",
     .with = &check_map},
    {"off_length", "Off length", "", "How many texels are over 15 % from unit length.",
     .with = &check_map},
    {"facing_away", "Facing away", "", "How many have a z below 0.", .with = &check_map},
    {0},
};

static bool check(const tr_arguments *arguments, tr_error *error)
{
    if (tr_given(arguments, &check_map) && tr_given(arguments, &tr_parameter_axis))
        return tr_fail(error, TR_ERROR_USAGE, "--check is of a whole region; leave out --axis");
    return tr_check_plot_arguments(arguments, tr_given(arguments, &tr_parameter_axis), error) &&
           tr_check_image_axis(arguments, error);
}

static bool rebuilds_z(const tr_run *run)
{
    return tr_given(run->arguments, &rebuild_z) || tr_given(run->arguments, &x_in_alpha);
}

static bool could_be_map(const tr_run *run)
{
    return run->job.image->info.channels >= (rebuilds_z(run) ? 2 : 3);
}

static bool is_map(const tr_run *run)
{
    const int chosen = (int)tr_number(run->arguments, &as, AS_AUTO);
    return chosen == AS_AUTO ? could_be_map(run) : chosen == AS_MAP;
}

static bool reads_alpha(const tr_run *run)
{
    return is_map(run) &&
           (tr_given(run->arguments, &x_in_alpha) || run->job.image->info.channels == 2);
}

static tr_normal_settings map_settings(const tr_run *run)
{
    const tr_image_info *info = &run->job.image->info;
    const bool is_signed = tr_image_has_negative(run->job.image);
    const double unit = is_signed ? info->full_scale : info->full_scale / 2;
    return (tr_normal_settings){
        .centre = is_signed ? 0 : unit,
        .unit_square = unit * unit,
        .least_square = unit * unit / 100,
        .short_square = unit * unit * 0.85 * 0.85,
        .long_square = unit * unit * 1.15 * 1.15,
        .as_map = true,
        .rebuild_z = rebuilds_z(run),
        .x_in_alpha = tr_given(run->arguments, &x_in_alpha),
    };
}

/* The height of a value of 1, in pixel widths, when the user has not said. */
static double usual_height(const tr_run *run, tr_result *result)
{
    const tr_scale *scale = &run->scale;
    const tr_image_info *info = &run->job.image->info;
    if (!tr_scale_is_set(scale))
        return info->sample == TR_SAMPLE_U16 ? 1.0 / 257 : 1;
    tr_scale value = {0};
    tr_scale_set(&value, 1, 1, run->unit);
    const double declared = tr_length_ratio(value.unit, scale->unit);
    if (isnan(declared))
        tr_result_warn(result,
                       "the file does not say how high a value of 1 is, so 1 %s is taken; give the "
                       "height scale, such as 10nm",
                       scale->unit);
    return (isnan(declared) ? 1 : declared) / scale->x;
}

static bool height_settings(const tr_run *run, tr_normal_settings *settings, tr_result *result,
                            tr_error *error)
{
    const tr_scale *scale = &run->scale;
    const char *given = tr_string(run->arguments, &height_scale);
    double height;
    tr_scale unit = {0};
    if (given)
        read_height(given, &height, &unit);
    else
        height = usual_height(run, result);
    if (unit.unit[0] && !tr_scale_is_set(scale))
        return tr_fail(error, TR_ERROR_INPUT,
                       "a height in %s needs the size of a pixel too; give --scale", unit.unit);
    if (unit.unit[0])
        height *= tr_length_ratio(unit.unit, scale->unit) / scale->x;
    if (!isfinite(height))
        return tr_fail(error, TR_ERROR_INPUT, "a height in %s cannot be matched to pixels in %s",
                       unit.unit, scale->unit);
    const double slope = tr_scaled_difference(run->job.scaling, height) / tr_job_divisor(&run->job);
    *settings = (tr_normal_settings){
        .slope_x = slope, .slope_y = scale->x == scale->y ? slope : slope * scale->x / scale->y};
    return tr_arguments_set(&result->arguments, &height_scale, &height, 1, error);
}

static void add_direction(tr_table *table, const tr_normal_accumulator *sum, bool flip_y)
{
    const double count = (double)sum->count;
    /* Adding 0 turns −0 into 0, which keeps an azimuth of 180° from reading −180°. */
    const double x = sum->x / count, y = (flip_y ? -sum->y : sum->y) / count + 0.0;
    const double z = sum->z / count;
    const double lean = hypot(x, y), length = hypot(lean, z);
    const double divisor = length > ROUNDING ? length : NAN;
    TR_ADD_NUMBERS(table, x / divisor, y / divisor, z / divisor, length > 1 ? 1 : length,
                   length > ROUNDING ? atan2(lean, z) * DEGREES : NAN,
                   lean > ROUNDING ? atan2(y, x) * DEGREES : NAN);
    tr_table_add(table, tr_cell_unsigned(sum->count));
}

static void add_rows(const tr_run *run, const tr_normal_accumulator *sums, tr_result *result)
{
    const tr_axis axis = tr_axis_of(run->arguments);
    const tr_rect region = run->job.region;
    const uint32_t start = (uint32_t)(axis == TR_AXIS_ROWS ? region.y : region.x);
    const bool flip_y = is_map(run) && tr_number(run->arguments, &green, 0) != 0;
    for (uint32_t line = 0; line < tr_accumulator_count(&run->job, axis); line++) {
        if (axis != TR_AXIS_DEFAULT)
            tr_table_add(&result->table, tr_cell_integer(start + line));
        add_direction(&result->table, &sums[line], flip_y);
        if (axis != TR_AXIS_DEFAULT)
            tr_add_position_cell(result, axis, start + line);
    }
}

static void warn(const tr_run *run, const tr_normal_accumulator *all, tr_result *result)
{
    if (!is_map(run)) {
        if (tr_number(run->arguments, &green, 0) != 0 || rebuilds_z(run))
            tr_result_warn(result, "read as heights, so the options for normal maps do nothing");
        return;
    }
    if (run->job.correction || tr_scaling_is_set(run->job.scaling))
        tr_result_warn(result, "read as a normal map, so the dark and flat frames do nothing, nor "
                               "does a factor or any other change to the values");
    if (tr_given(run->arguments, &height_scale))
        tr_result_warn(result, "read as a normal map, so the height scale does nothing");
    const uint64_t texels = tr_mask_count(run->job.mask, run->job.region);
    const uint64_t unusable = texels - all->count;
    const bool off_unit = all->off_unit > all->count / 4 || unusable > all->count;
    /* A packed map's red is left at one end of its range, so that every texel seems to lean far. */
    if (!tr_given(run->arguments, &x_in_alpha) &&
        (off_unit || fabs(all->x) > 0.6 * (double)all->count) &&
        tr_alpha_may_hold_values(&run->job))
        tr_result_warn(result,
                       "the map may have x in alpha, as games pack it; if so, give --x-in-alpha");
    if (off_unit)
        tr_result_warn(
            result, "%u %% of the texels are far from unit length, so this may not be a normal map",
            (uint32_t)(100 * (all->off_unit + unusable) / texels));
}

static bool reduce(const tr_run *run, const tr_job *job, const tr_normal_settings *settings,
                   tr_result *result, tr_error *error)
{
    const tr_axis axis = tr_axis_of(run->arguments);
    const uint32_t count = tr_accumulator_count(job, axis);
    tr_normal_accumulator *sums = tr_alloc(count, sizeof *sums, error);
    tr_normal_accumulator all = {0};
    bool done = sums && run->device->backend->normal(run->device, job, settings, axis, sums, error);
    if (done) {
        tr_accumulators_merge(&tr_normal_accumulator_kind, &all, sums, count, true);
        done = tr_check_visited(run->device, job, all.count + all.skipped, error);
    }
    if (done) {
        add_rows(run, sums, result);
        warn(run, &all, result);
    }
    free(sums);
    return done;
}

static bool run_heights(const tr_run *run, tr_result *result, tr_error *error)
{
    tr_normal_settings settings;
    if (!height_settings(run, &settings, result, error))
        return false;
    if (!run->usable)
        return reduce(run, &run->job, &settings, result, error);
    /* A slope needs all four neighbours. They may lie outside the region, but not be skipped. */
    tr_job inner = run->job;
    inner.mask = tr_mask_erode(run->usable, inner.region, error);
    if (inner.mask)
        tr_mask_intersect(inner.mask, run->job.mask);
    const bool done = inner.mask && reduce(run, &inner, &settings, result, error);
    tr_mask_unref(inner.mask);
    return done;
}

static bool add_findings(const tr_run *run, const tr_normal_settings *settings, tr_result *result,
                         tr_error *error)
{
    tr_normal_findings found;
    if (!tr_check_normal_map(&run->job, settings, &found, error))
        return false;
    tr_table_add(&result->table, tr_cell_text(found.green));
    tr_table_add(&result->table, tr_cell_unsigned(found.off_length));
    tr_table_add(&result->table, tr_cell_unsigned(found.facing_away));
    const char *taken = tr_number(run->arguments, &green, 0) != 0 ? "down" : "up";
    if (found.green[0] && strcmp(found.green, taken) != 0)
        tr_result_warn(result, "the map's green points %s; give --green %s", found.green,
                       found.green);
    return true;
}

static bool run_normal(const tr_run *run, tr_result *result, tr_error *error)
{
    if (run->job.mix.sites)
        return tr_fail(error, TR_ERROR_INPUT,
                       "one colour of a mosaic has no slopes, which need each pixel's neighbours; "
                       "leave out --channel");
    const bool map = is_map(run);
    if (!tr_arguments_set(&result->arguments, &as, &(double){map ? AS_MAP : AS_HEIGHT}, 1, error))
        return false;
    if (!map && tr_given(run->arguments, &check_map))
        return tr_fail(error, TR_ERROR_INPUT,
                       "--check is for a normal map, and this is read as heights");
    if (!map)
        return run_heights(run, result, error);
    if (!could_be_map(run))
        return tr_fail(error, TR_ERROR_INPUT,
                       "a grey image is not a normal map; read it as heights (--as height)");
    const tr_normal_settings settings = map_settings(run);
    if (settings.x_in_alpha && run->job.image->info.channels % 2 != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the image has no alpha for --x-in-alpha");
    return reduce(run, &run->job, &settings, result, error) &&
           (!tr_given(run->arguments, &check_map) || add_findings(run, &settings, result, error));
}

/* A map's full scale is a direction like any other. */
static bool count_saturated(const tr_run *run, const tr_result *result, uint64_t *count,
                            tr_error *error)
{
    (void)result;
    (void)error;
    *count = is_map(run) ? 0 : tr_region_count_in(run->region, run->saturated);
    return true;
}

const tr_operation tr_operation_normal = {
    .name = "normal",
    .title = "Average Normal",
    .summary = "Average the normals of a normal map or a height field",
    .parameters =
        (const tr_parameter *const[]){&tr_parameter_axis, &as, &green, &rebuild_z, &x_in_alpha,
                                      &check_map, &height_scale, TR_PIN_PARAMETERS, NULL},
    .columns = columns,
    .run = run_normal,
    .check = check,
    .count_saturated = count_saturated,
    .reads_alpha = reads_alpha,
    .scales_values = true,
    .host_ns_per_pixel = 1.3,
};
