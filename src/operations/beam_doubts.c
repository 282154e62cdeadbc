/* The warnings on a beam that was found. */
#include "operations/beam_search.h"

#include <inttypes.h>
#include <math.h>

#define MOST_DISAGREEMENT 0.15 /* between the moments and the fit, beyond what noise explains */
#define MOST_MISFIT 0.04       /* the residual's sd over the amplitude, beyond the noise */
#define RIM_POINTS 64
#define MOST_SKIPPED_LIGHT 0.01

static bool leaves_mask(const tr_ellipse *beam, const tr_mask *mask)
{
    const tr_moments_settings lit = tr_moments_around(beam, TR_LIT_DIAMETERS);
    uint32_t outside = 0;
    for (uint32_t i = 0; i < RIM_POINTS; i++) {
        const double along = lit.half_length * cos(2 * M_PI * i / RIM_POINTS);
        const double across = lit.half_width * sin(2 * M_PI * i / RIM_POINTS);
        outside +=
            !tr_mask_holds(mask, (uint32_t)lround(lit.x + along * lit.cosine - across * lit.sine),
                           (uint32_t)lround(lit.y + along * lit.sine + across * lit.cosine));
    }
    /* One or two may be bad pixels that the mask leaves out, and no edge. */
    return outside > 2;
}

static bool reaches_edge(const tr_ellipse *beam, const tr_job *job)
{
    const tr_rect region = job->region;
    const double across = 2 * TR_LIT_DIAMETERS * sqrt(beam->xx);
    const double down = 2 * TR_LIT_DIAMETERS * sqrt(beam->yy);
    return beam->x - across < region.x - 0.5 || beam->x + across > region.x - 0.5 + region.width ||
           beam->y - down < region.y - 0.5 || beam->y + down > region.y - 0.5 + region.height ||
           leaves_mask(beam, job->mask);
}

/* The share of a Gaussian with these moments that falls, within 3σ, on pixels that the mask leaves
 * out. The beam must be clear of the region's edge. */
static double skipped_light(const tr_ellipse *beam, const tr_mask *mask)
{
    const double sds = 2 * TR_LIT_DIAMETERS, shear = beam->xy / beam->yy;
    const double sd_y = sqrt(beam->yy), sd_in_row = sqrt(beam->xx - shear * beam->xy);
    double sum = 0;
    for (int32_t y = (int32_t)ceil(beam->y - sds * sd_y); mask && y < beam->y + sds * sd_y; y++) {
        const double v = (y - beam->y) / sd_y, middle = beam->x + shear * (y - beam->y);
        const double reach = sd_in_row * sqrt(fmax(sds * sds - v * v, 0));
        const int32_t first = (int32_t)ceil(middle - reach), end = (int32_t)ceil(middle + reach);
        const tr_rect row = {first, y, (uint32_t)(end - first), 1};
        if (row.width == 0 || tr_mask_count(mask, row) == row.width)
            continue;
        for (int32_t x = first; x < end; x++)
            if (!tr_mask_holds(mask, (uint32_t)x, (uint32_t)y))
                sum += exp(-(pow((x - middle) / sd_in_row, 2) + v * v) / 2);
    }
    return sum / (2 * M_PI * sd_y * sd_in_row);
}

/* The ellipse's area over the area that the light really fills: 1 for a Gaussian or a disc. */
static double sparseness(const tr_beam_search *found)
{
    const tr_moments_accumulator *inside = &found->inside;
    const tr_ellipse_axes axes = tr_axes_of(&found->beam);
    const double squares = inside->squares - (double)inside->count * found->noise * found->noise;
    return M_PI / 4 * axes.major * axes.minor * squares / (inside->sum * inside->sum);
}

static void warn_of_disagreement(const tr_beam_search *found, bool saturated, tr_result *result)
{
    const tr_gaussian_2d *fit = &found->fit;
    if (fit->why_not) {
        tr_result_warn(result, "%s", fit->why_not);
        return;
    }
    const double apart = tr_ellipse_change(&fit->shape, &found->beam);
    const double misfit = sqrt(fmax(pow(fit->residual, 2) - 2 * pow(found->noise, 2), 0));
    const bool misshapen = misfit > MOST_MISFIT * fit->amplitude;
    if (apart <= MOST_DISAGREEMENT + 2 * found->width_noise)
        return;
    const bool larger = found->beam.xx + found->beam.yy > fit->shape.xx + fit->shape.yy;
    const char *cause =
        saturated                               ? "the beam is saturated"
        : reaches_edge(&fit->shape, found->job) ? "the edge cuts the beam"
        : misshapen ? "the beam is not Gaussian, as with a flat top or a higher-order mode"
        : larger    ? "a halo, stray light or a second spot widens the moments"
                    : "the beam has weaker wings than a Gaussian, as after an aperture";
    tr_result_warn(
        result, "the second moments and the fitted Gaussian differ by %.0f %%, probably because %s",
        100 * apart, cause);
}

void tr_warn_of_beam_doubts(const tr_beam_search *found, bool saturated, tr_result *result)
{
    if (reaches_edge(&found->beam, found->job))
        tr_result_warn(result, "the beam is cut by the edge of the %s, or too near it",
                       tr_job_area_name(found->job));
    else if (skipped_light(&found->beam, found->job->mask) > MOST_SKIPPED_LIGHT)
        tr_result_warn(result, "pixels on the beam are masked or hold no data, which lowers its "
                               "power and distorts its widths");
    if (found->lost > 0)
        tr_result_warn(result, "%" PRIu64 " pixels around the beam have no value", found->lost);
    if (found->width_noise > 0.03)
        tr_result_warn(result, "noise makes the widths uncertain by about %.0f %%",
                       100 * found->width_noise);
    else if (found->change > 0.02)
        tr_result_warn(result, "the integration area does not settle, so the widths are uncertain");
    else if (sparseness(found) > 2)
        tr_result_warn(result, "faint light far from the beam decides its width");
    warn_of_disagreement(found, saturated, result);
}
