/* profile: a region's columns and rows from one pass, a path, rings, or one row for the frame. */
#include "operations/profile.h"

#include "model/outline.h"
#include "operations/accumulated.h"
#include "operations/lines.h"
#include "operations/plot_parameters.h"

#include <math.h>
#include <stdlib.h>

static bool check_path(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    const tr_path path = {argument->numbers, argument->count / 2, 1};
    return argument->count % 2 == 0 &&
           (tr_path_length(&path) <= TR_MAX_PATH_LENGTH ||
            tr_fail(error, TR_ERROR_USAGE, "a path may be %d pixels long at most",
                    TR_MAX_PATH_LENGTH));
}

const tr_parameter tr_parameter_line = {
    .name = "line",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X0,Y0,X1,Y1,…",
    .help = "along this line or path, in steps of about a pixel",
    .expected = "X0,Y0,X1,Y1 and up to 100000 points in all, near the image",
    .least = 4,
    .most = 2 * TR_MAX_VERTICES,
    .low = -TR_MAX_COORDINATE,
    .high = TR_MAX_COORDINATE,
    .check = check_path,
};

const tr_parameter tr_parameter_width = {
    .name = "width",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "average N such lines, one pixel apart",
    .expected = "a whole number from 1 to 10000",
    .usual = "1",
    .low = 1,
    .high = TR_MAX_LINE_WIDTH,
    .whole = true,
};

const tr_parameter tr_parameter_radial = {
    .name = "radial",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X,Y",
    .help = "in rings about this point",
    .expected = "X,Y near the image",
    .least = 2,
    .low = -TR_MAX_COORDINATE,
    .high = TR_MAX_COORDINATE,
};

static const tr_parameter spread = {
    .name = "spread",
    .help = "add the columns min, max and sd",
};

static bool has_sums(const tr_arguments *arguments)
{
    return !tr_given(arguments, &tr_parameter_line);
}

static bool has_positions(const tr_arguments *arguments)
{
    return tr_axis_of(arguments) != TR_AXIS_FRAMES;
}

bool tr_profile_is_straight(const tr_arguments *arguments)
{
    return has_sums(arguments) && has_positions(arguments) &&
           !tr_given(arguments, &tr_parameter_radial);
}

static bool is_by_columns(const tr_arguments *arguments)
{
    return tr_profile_is_straight(arguments) && !tr_is_by_rows(arguments);
}

static const tr_column columns[] = {
    {"x", "x", "px", "The column.", .when = is_by_columns},
    {"y", "y", "px", "The row, with --axis rows.", .when = tr_is_by_rows},
    {"radius", "Radius", "px", "The ring's distance from the centre.",
     .with = &tr_parameter_radial},
    {"distance", "Distance", "px", "How far along the step is.", .with = &tr_parameter_line},
    {"x", "x", "px", "The step's x.", .with = &tr_parameter_line},
    {"y", "y", "px", "The step's y.", .with = &tr_parameter_line},
    {"sum", "Sum", "value", "The sum of the values; a line has none.", .when = has_sums},
    {"mean", "Mean", "value", .help = "Their mean."},
    {"count", "Pixels", "", .help = "How many values there are."},
    {"min", "Minimum", "value", "The lowest of them.", .with = &spread},
    {"max", "Maximum", "value", "The highest of them.", .with = &spread},
    {"sd", "SD", "value", "Their standard deviation, over n − 1.", .with = &spread},
    {"position_UNIT", "Position", "UNIT", "The first column, in the scale's unit.",
     .when = has_positions},
    {0},
};

bool tr_check_profile_place(const tr_arguments *arguments, tr_error *error)
{
    const bool line = tr_given(arguments, &tr_parameter_line);
    const bool radial = tr_given(arguments, &tr_parameter_radial);
    if (line && radial)
        return tr_fail(error, TR_ERROR_USAGE, "--line and --radial do not go together");
    if (!line && tr_given(arguments, &tr_parameter_width))
        return tr_fail(error, TR_ERROR_USAGE, "--width needs --line");
    return !((line || radial) && tr_given(arguments, &tr_parameter_axis)) ||
           tr_fail(error, TR_ERROR_USAGE, "a line or a radial profile has no --axis");
}

static bool check(const tr_arguments *arguments, tr_error *error)
{
    if (!has_sums(arguments) && tr_number(arguments, &tr_parameter_plot, 0) == TR_QUANTITY_SUM)
        return tr_fail(error, TR_ERROR_USAGE, "a line has no sum to --plot");
    return tr_check_plot_arguments(arguments, has_positions(arguments), error) &&
           tr_check_profile_place(arguments, error);
}

tr_path tr_path_of(const tr_arguments *arguments)
{
    const tr_argument *line = tr_argument_for(arguments, &tr_parameter_line);
    return line ? (tr_path){line->numbers, line->count / 2,
                            (uint32_t)tr_number(arguments, &tr_parameter_width, 1)}
                : (tr_path){0};
}

bool tr_profile_is_only_sums(const tr_arguments *arguments)
{
    return tr_profile_is_straight(arguments) && !tr_given(arguments, &spread);
}

static void warn_of_lost_sums(const tr_job *job, const tr_total *totals, uint32_t count,
                              tr_result *result)
{
    if (tr_job_is_exact(job))
        return;
    double largest = 0;
    for (uint32_t i = 0; i < count; i++)
        largest = isfinite(totals[i].real) ? fmax(largest, fabs(totals[i].real)) : INFINITY;
    if (isinf(largest))
        tr_result_warn(result, "some sums are too large for a double, and are left empty");
    else if (tr_job_is_whole(job) && largest > 0x1p53)
        tr_result_warn(result, "some sums are beyond 2⁵³, and are rounded to 16 digits");
}

static void add_rows(const tr_job *job, tr_axis axis, const tr_lines *all, tr_result *result)
{
    const tr_rect region = job->region;
    const bool rows = axis == TR_AXIS_ROWS;
    const uint32_t first = rows ? region.width : 0, lines = tr_accumulator_count(job, axis);
    const uint32_t start = (uint32_t)(rows ? region.y : region.x);
    const uint32_t length = rows ? region.width : region.height;
    const bool has_sites = job->mix.sites && tr_sites_count(job->mix.sites, region) > 0;
    tr_table *table = &result->table;
    tr_table_reserve(table, lines);
    for (uint32_t line = 0; line < lines; line++) {
        /* A line that has only the other colours of a mosaic is no part of this one's profile. */
        const tr_rect own = rows ? (tr_rect){region.x, (int32_t)(start + line), length, 1}
                                 : (tr_rect){(int32_t)(start + line), region.y, 1, length};
        if (has_sites && tr_sites_count(job->mix.sites, own) == 0)
            continue;
        const tr_total sum = all->sums.totals[first + line];
        const uint32_t count = tr_lines_count(job, all, first + line);
        tr_table_add(table, tr_cell_integer(start + line));
        tr_table_add(table, tr_job_sum_cell(job, sum, count));
        tr_table_add(table, tr_job_mean_cell(job, sum, count));
        tr_table_add(table, tr_cell_integer(count));
        if (all->spreads)
            tr_add_spread_cells(table, job, &all->spreads[first + line]);
        tr_add_position_cell(result, axis, start + line);
    }
    warn_of_lost_sums(job, all->sums.totals + first, lines, result);
}

static bool finish_axis(const tr_run *run, tr_axis axis, const tr_lines *all, tr_result *result,
                        tr_error *error)
{
    if (!tr_record_axis(result, axis, error))
        return false;
    add_rows(&run->job, axis, all, result);
    return tr_table_ok(&result->table, error);
}

static bool run_columns_and_rows(const tr_run *run, tr_result *result, tr_error *error)
{
    const bool rows = tr_is_by_rows(run->arguments);
    tr_run across = *run;
    across.scale.axes[rows] = (tr_linear_axis){0};
    across.scale = tr_scale_along(&across.scale, !rows);
    if (!(result->companion = tr_operation_begin(&tr_operation_profile, &across, error)))
        return false;
    result->companion->table.names[0][0] = rows ? 'x' : 'y';
    const tr_lines_wanted wanted =
        tr_given(run->arguments, &spread) ? TR_LINES_AND_SPREADS : TR_LINES_SUMS;
    tr_lines all;
    const bool done =
        tr_gather_lines(run, wanted, &all, error) &&
        finish_axis(run, rows ? TR_AXIS_ROWS : TR_AXIS_COLUMNS, &all, result, error) &&
        finish_axis(run, rows ? TR_AXIS_COLUMNS : TR_AXIS_ROWS, &all, result->companion, error);
    tr_lines_clear(&all);
    return done;
}

static bool run_frame(const tr_run *run, tr_result *result, tr_error *error)
{
    tr_stats_accumulator all;
    if (!tr_gather_stats(run->device, &run->job, TR_AXIS_DEFAULT, &all, error))
        return false;
    tr_add_sum_cells(&result->table, &run->job, &all);
    if (tr_given(run->arguments, &spread))
        tr_add_spread_cells(&result->table, &run->job, &all);
    return true;
}

static bool run_profile(const tr_run *run, tr_result *result, tr_error *error)
{
    const bool with_spread = tr_given(run->arguments, &spread);
    const tr_path path = tr_path_of(run->arguments);
    const tr_argument *centre = tr_argument_for(run->arguments, &tr_parameter_radial);
    if (path.count > 0 && run->job.mix.sites)
        return tr_fail(error, TR_ERROR_INPUT,
                       "a line is read between the pixels, which would mix a mosaic's colours; "
                       "take a --region along its columns or rows, or measure all the sites");
    if (path.count > 0)
        return tr_profile_path(run, &path, with_spread, result, error);
    if (centre)
        return tr_profile_rings(run, (tr_point){centre->numbers[0], centre->numbers[1]},
                                with_spread, result, error);
    return (has_positions(run->arguments) ? run_columns_and_rows : run_frame)(run, result, error);
}

bool tr_count_saturated_in_profile(const tr_run *run, const tr_result *result, uint64_t *count,
                                   tr_error *error)
{
    (void)result;
    const tr_path path = tr_path_of(run->arguments);
    if (path.count > 0)
        return tr_count_saturated_on_path(run, &path, count, error);
    *count = tr_region_count_in(run->region, run->saturated);
    return true;
}

const tr_operation tr_operation_profile = {
    .name = "profile",
    .title = "Profile",
    .summary = "Average along columns, rows, frames, a line or rings",
    .parameters = (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &spread, &tr_parameter_plot,
                                                TR_PIN_PARAMETERS, NULL},
    .columns = columns,
    .run = run_profile,
    .check = check,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
    .host_ns_per_pixel = 0.2,
};
