/* The table of a beam: its centre and D4σ widths by ISO 11146, and the Gaussian that fits it. */
#include "operations/operations.h"

#include "operations/beam_search.h"
#include "operations/single_row.h"

#include <math.h>

#define LIT_DIAMETERS TR_LIT_DIAMETERS
#define LENGTHS 6
#define FIT_LENGTHS 4

typedef tr_beam_search search;

/* Of `ellipse`, or with NULL the whole region. */
static tr_moments_settings area_around(const search *work, const tr_ellipse *ellipse,
                                       double diameters)
{
    return ellipse ? tr_moments_around(ellipse, diameters) : tr_moments_over(work->job->region);
}

/* A flat top of over 2 % of the ellipse counts too, since a file need not say where it clips. */
static bool count_saturated(const search *work, double *count, tr_result *result, tr_error *error)
{
    const tr_ellipse *around = work->why_not ? NULL : &work->beam;
    const tr_moments_settings area = area_around(work, around, LIT_DIAMETERS);
    tr_clipping top;
    if (!tr_find_clipping(work->device, work->job, &area, around != NULL, &top, error))
        return false;
    const tr_ellipse_axes axes = tr_axes_of(&work->beam);
    const bool flat = around && (double)top.count > 4 + 0.02 * M_PI / 4 * axes.major * axes.minor;
    *count = top.at_limit || flat ? (double)top.count : 0;
    if (*count > 0)
        tr_result_warn(result, "%.0f %s saturated%s", *count,
                       *count == 1 ? "pixel is" : "pixels are",
                       around ? ", so the widths may be too large" : "");
    else if (top.near_limit)
        tr_result_warn(result, "the beam comes within 2 %% of full scale, so it may be saturated");
    return true;
}

/* The columns that come both in pixels and in the scale's unit. */
static void put_lengths(const tr_ellipse *beam, const char *why, tr_entry entries[LENGTHS])
{
    const tr_ellipse_axes axes = tr_axes_of(beam);
    entries[0] = (tr_entry){"x", beam->x, why};
    entries[1] = (tr_entry){"y", beam->y, why};
    entries[2] = (tr_entry){"d_x", 4 * sqrt(beam->xx), why};
    entries[3] = (tr_entry){"d_y", 4 * sqrt(beam->yy), why};
    entries[4] = (tr_entry){"d_major", axes.major, why};
    entries[5] = (tr_entry){"d_minor", axes.minor, why};
}

static void put_fit_lengths(const tr_ellipse *fit, const char *why, tr_entry entries[FIT_LENGTHS])
{
    const tr_ellipse_axes axes = tr_axes_of(fit);
    entries[0] = (tr_entry){"fit_x", fit->x, why};
    entries[1] = (tr_entry){"fit_y", fit->y, why};
    entries[2] = (tr_entry){"fit_d_major", axes.major, why};
    entries[3] = (tr_entry){"fit_d_minor", axes.minor, why};
}

static tr_entry angle_entry(const char *name, const tr_ellipse *ellipse, const char *why)
{
    const tr_ellipse_axes axes = tr_axes_of(ellipse);
    return (tr_entry){name, axes.minor / axes.major < 0.999 ? 0 - axes.turn * 180 / M_PI : NAN,
                      why ? why : "the beam is round"};
}

static bool fill(const search *work, double saturated, const tr_scale *scale, tr_result *result,
                 tr_error *error)
{
    const char *why = work->why_not, *no_fit = why ? why : work->fit.why_not;
    const tr_ellipse beam = why ? TR_NO_ELLIPSE : work->beam;
    const tr_ellipse fit = no_fit ? TR_NO_ELLIPSE : work->fit.shape;
    const tr_ellipse sized = tr_ellipse_scaled(&beam, scale->x, scale->y);
    const tr_ellipse sized_fit = tr_ellipse_scaled(&fit, scale->x, scale->y);
    const tr_ellipse_axes axes = tr_axes_of(&beam);
    const double divisor = tr_job_divisor(work->job);
    tr_entry entries[] = {
        [LENGTHS] = angle_entry("angle_deg", &beam, why),
        {"ellipticity", axes.minor / axes.major, why},
        {"power", why ? NAN : work->inside.sum / divisor, why},
        {"background", work->background / divisor, why},
        {"noise", work->noise / divisor, why},
        {"saturated", saturated, NULL},
    };
    tr_entry fitted[] = {[FIT_LENGTHS] = angle_entry("fit_angle_deg", &fit, no_fit)};
    tr_entry physical[LENGTHS], fitted_physical[FIT_LENGTHS];
    put_lengths(&beam, why, entries);
    put_lengths(&sized, why, physical);
    put_fit_lengths(&fit, no_fit, fitted);
    put_fit_lengths(&sized_fit, no_fit, fitted_physical);
    const tr_entry_group groups[] = {{entries, TR_COUNT(entries), physical, LENGTHS},
                                     {fitted, TR_COUNT(fitted), fitted_physical, FIT_LENGTHS}};
    return tr_fill_row_groups(result, groups, TR_COUNT(groups), error);
}

bool tr_run_beam(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    search work;
    double saturated;
    if (!tr_find_beam(device, job, &work, error) ||
        !count_saturated(&work, &saturated, result, error))
        return false;
    const tr_scale *scale = &result->request.scale;
    if (work.why_not)
        tr_result_warn(result, "%s", work.why_not);
    else
        tr_warn_of_beam_doubts(&work, saturated > 0, result);
    if (!work.why_not && tr_scale_is_set(scale) && fabs(scale->x / scale->y - 1) > 1e-3)
        tr_result_warn(result,
                       "the pixels are not square, and the angle and ellipticity are in pixels");
    return fill(&work, saturated, scale, result, error);
}
