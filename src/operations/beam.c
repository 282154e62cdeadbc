/* beam: a beam's centre and D4σ widths by ISO 11146, and the Gaussian that fits it. */
#include "operations/beam.h"

#include "operations/accumulated.h"
#include "operations/beam_search.h"
#include "operations/beam_stability.h"
#include "operations/beam_top.h"
#include "operations/lattice.h"
#include "operations/operation.h"
#include "operations/single_row.h"

#include <math.h>

static const tr_parameter widths = {
    .name = "widths",
    .help = "add the widths by enclosed power and by knife edge",
};

static const tr_column columns[] = {
    {"x", "Centroid x", "px", .help = "The mean x of the light above the background."},
    {"y", "Centroid y", "px", .help = "Its mean y."},
    {"d_x", "D4σ along x", "px", .help = "Four times its sd along the image's x axis."},
    {"d_y", "D4σ along y", "px", .help = "The same along the image's y axis."},
    {"d_major", "D4σ major", "px", .help = "The same along the beam's own long axis."},
    {"d_minor", "D4σ minor", "px", .help = "The same along its short axis."},
    {"angle_deg", "Angle", "°", .help = "The long axis, anticlockwise from x."},
    {"ellipticity", "Ellipticity", "", .help = "The minor width over the major."},
    {"power", "Power", "value", .help = "The sum above the background, in the integration area."},
    {"background", "Background", "value",
     .help = "The level that was taken off, under the beam's centre."},
    {"noise", "Noise", "value", .help = "The background's standard deviation."},
    {"saturated", "Saturated", "", .help = "How many of the beam's pixels are saturated."},
    TR_COLUMN_NOTES,
    TR_COLUMN_IN_UNIT("x"),
    TR_COLUMN_IN_UNIT("y"),
    TR_COLUMN_IN_UNIT("d_x"),
    TR_COLUMN_IN_UNIT("d_y"),
    TR_COLUMN_IN_UNIT("d_major"),
    TR_COLUMN_IN_UNIT("d_minor"),
    {"fit_x", "Fit x", "px", .help = "The x of the Gaussian that fits best."},
    {"fit_y", "Fit y", "px", .help = "Its y."},
    {"fit_d_major", "Fit major", "px", .help = "Its 1/e² diameter along its long axis."},
    {"fit_d_minor", "Fit minor", "px", .help = "The same along its short axis."},
    {"fit_angle_deg", "Fit angle", "°", .help = "Its long axis, anticlockwise from x."},
    TR_COLUMN_IN_UNIT("fit_x"),
    TR_COLUMN_IN_UNIT("fit_y"),
    TR_COLUMN_IN_UNIT("fit_d_major"),
    TR_COLUMN_IN_UNIT("fit_d_minor"),
    {"d_86", "86.5 % diameter", "px",
     "The circle about the centroid that holds 86.5 % of the power.", .with = &widths},
    {"knife_x", "Knife edge x", "px",
     "1.561 times the distance along x from 10 % to 90 % of the power.", .with = &widths},
    {"knife_y", "Knife edge y", "px", "The same along y.", .with = &widths},
    {"d_86_UNIT", NULL, "UNIT", "The same as d_86, in the scale's unit.", .with = &widths},
    {"knife_x_UNIT", NULL, "UNIT", "The same as knife_x, in the scale's unit.", .with = &widths},
    {"knife_y_UNIT", NULL, "UNIT", "The same as knife_y, in the scale's unit.", .with = &widths},
    {0},
};

/* A flat top of over 2 % of the ellipse counts too, since a file need not say where it clips. */
static bool warn_of_saturation(const tr_run *run, const tr_beam_search *found, double *count,
                               tr_result *result, tr_error *error)
{
    const bool has_beam = !found->why_not;
    const tr_moments_settings area = has_beam ? tr_moments_around(&found->beam, TR_LIT_DIAMETERS)
                                              : tr_moments_over(run->job.region);
    tr_beam_top top = {0};
    *count = (double)tr_count_in_area(run, run->saturated, &area);
    if (*count == 0 && has_beam && !tr_find_beam_top(run, &area, &top, error))
        return false;
    const tr_ellipse_axes axes = tr_axes_of(&found->beam);
    if ((double)top.count > 4 + 0.02 * M_PI / 4 * axes.major * axes.minor)
        *count = (double)top.count;
    if (*count > 0)
        tr_result_warn(result, "%.0f %s saturated%s", *count,
                       *count == 1 ? "pixel is" : "pixels are",
                       has_beam ? ", so the widths may be too large" : "");
    else if (top.near_full_scale)
        tr_result_warn(result, "the beam comes within 2 %% of full scale, so it may be saturated");
    result->saturated = (uint64_t)*count;
    return true;
}

static tr_entry angle_entry(const char *name, const tr_ellipse_axes *axes, const char *why)
{
    return (tr_entry){name, axes->minor / axes->major < 0.999 ? 0 - axes->turn * 180 / M_PI : NAN,
                      why ? why : "the beam is round", NAN};
}

static tr_ellipse from_lattice(const tr_lattice *lattice, const tr_ellipse *own)
{
    tr_ellipse ellipse = tr_ellipse_scaled(own, lattice->step, lattice->step);
    ellipse.x += lattice->x;
    ellipse.y += lattice->y;
    return ellipse;
}

static bool is_square(const tr_scale *scale)
{
    return fabs(scale->x / scale->y - 1) <= 1e-3;
}

static bool add_row(const tr_lattice *lattice, const tr_beam_search *found, double saturated,
                    tr_result *result, tr_error *error)
{
    const char *why = found->why_not, *no_fit = why ? why : found->fit.why_not;
    const tr_ellipse beam = why ? TR_NO_ELLIPSE : from_lattice(lattice, &found->beam);
    const tr_ellipse fit = no_fit ? TR_NO_ELLIPSE : from_lattice(lattice, &found->fit.shape);
    const tr_ellipse sized = tr_ellipse_scaled(&beam, result->scale.x, result->scale.y);
    const tr_ellipse sized_fit = tr_ellipse_scaled(&fit, result->scale.x, result->scale.y);
    const tr_ellipse_axes axes = tr_axes_of(&beam), sized_axes = tr_axes_of(&sized);
    const tr_ellipse_axes fit_axes = tr_axes_of(&fit), sized_fit_axes = tr_axes_of(&sized_fit);
    const double divisor = tr_job_divisor(found->job);
    const tr_scaling scaling = lattice->run.job.scaling;
    const double step = why ? NAN : (double)lattice->step;
    const double d_86 = step * found->widths.d_86, knife_x = step * found->widths.knife_x,
                 knife_y = step * found->widths.knife_y;
    const tr_scale *scale = &result->scale;
    const tr_entry entries[] = {
        {"x", beam.x, why, sized.x},
        {"y", beam.y, why, sized.y},
        {"d_x", 4 * sqrt(beam.xx), why, 4 * sqrt(sized.xx)},
        {"d_y", 4 * sqrt(beam.yy), why, 4 * sqrt(sized.yy)},
        {"d_major", axes.major, why, sized_axes.major},
        {"d_minor", axes.minor, why, sized_axes.minor},
        angle_entry("angle_deg", &axes, why),
        {"ellipticity", axes.minor / axes.major, why, NAN},
        {"power", why ? NAN : tr_scaled_difference(scaling, found->inside.sum / divisor), why, NAN},
        {"background", tr_scaled(scaling, found->background / divisor), why, NAN},
        {"noise", tr_scaled_difference(scaling, found->noise / divisor), why, NAN},
        {"saturated", saturated, NULL, NAN},
        {"fit_x", fit.x, no_fit, sized_fit.x},
        {"fit_y", fit.y, no_fit, sized_fit.y},
        {"fit_d_major", fit_axes.major, no_fit, sized_fit_axes.major},
        {"fit_d_minor", fit_axes.minor, no_fit, sized_fit_axes.minor},
        angle_entry("fit_angle_deg", &fit_axes, no_fit),
        {"d_86", d_86, why, is_square(scale) ? d_86 * scale->x : NAN},
        {"knife_x", knife_x, why, knife_x * scale->x},
        {"knife_y", knife_y, why, knife_y * scale->y},
    };
    const size_t unasked = tr_given(lattice->run.arguments, &widths) ? 0 : 3;
    return tr_add_single_row(result, entries, TR_COUNT(entries) - unasked, error);
}

/* With a `beam` to fill in, the result gets only the warnings. */
static bool measure(const tr_lattice *lattice, tr_ellipse *beam, tr_result *result, tr_error *error)
{
    const tr_run *run = &lattice->run;
    const bool given = tr_given(run->arguments, &tr_parameter_background);
    /* The background is taken off, so the scaling changes only the three results that are values.
     */
    const tr_job job = tr_job_unscaled(&run->job);
    const double divisor = tr_job_divisor(&job), sd = tr_stats_sd(&job, &run->background_stats);
    const tr_flat_background flat = {tr_stats_mean(&job, &run->background_stats) * divisor,
                                     isnan(sd) ? 0 : sd * divisor,
                                     (double)run->background_stats.count};
    tr_beam_search found;
    double saturated;
    if (!tr_find_beam(run->device, &job, given ? &flat : NULL,
                      !beam && tr_given(run->arguments, &widths), &found, error) ||
        !warn_of_saturation(run, &found, &saturated, result, error))
        return false;
    if (found.why_not)
        tr_result_warn(result, "%s", found.why_not);
    else
        tr_warn_of_beam_doubts(&found, saturated > 0, result);
    if (beam) {
        *beam = found.why_not ? TR_NO_ELLIPSE : from_lattice(lattice, &found.beam);
        return true;
    }
    if (!found.why_not && tr_scale_is_set(&run->scale) && !is_square(&run->scale))
        tr_result_warn(result,
                       "the pixels are not square, and the angle and ellipticity are in pixels");
    return add_row(lattice, &found, saturated, result, error);
}

static bool measure_region(const tr_run *run, tr_ellipse *beam, tr_result *result, tr_error *error)
{
    tr_lattice lattice;
    const bool done = tr_lattice_open(run, &lattice, error) && tr_check_lattice(&run->job, error) &&
                      measure(&lattice, beam, result, error);
    tr_lattice_close(&lattice);
    return done;
}

static bool run_beam(const tr_run *run, tr_result *result, tr_error *error)
{
    return measure_region(run, NULL, result, error);
}

bool tr_measure_beam(const tr_run *run, tr_ellipse *beam, tr_result *warnings, tr_error *error)
{
    return measure_region(run, beam, warnings, error);
}

static bool check(const tr_arguments *arguments, tr_error *error)
{
    return !tr_given(arguments, &widths) || !tr_given(arguments, &tr_parameter_stability) ||
           tr_fail(error, TR_ERROR_USAGE, "--stability has no other widths, so leave out --widths");
}

const tr_operation tr_operation_beam = {
    .name = "beam",
    .title = "Beam",
    .summary = "A beam's centre, D4σ widths and angle, by ISO 11146",
    .parameters = (const tr_parameter *const[]){&tr_parameter_background, &widths,
                                                &tr_parameter_stability, NULL},
    .columns = columns,
    .check = check,
    .run = run_beam,
    .accumulation = &tr_beam_stability,
    .count_saturated = tr_warns_of_saturation_itself,
    .scales_values = true,
    .host_ns_per_pixel = 8,
};
