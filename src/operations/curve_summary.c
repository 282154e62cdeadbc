/* The one row of `measure`. */
#include "operations/curve_answers.h"

#include "base/memory.h"
#include "numerics/gaussian.h"
#include "numerics/pattern.h"
#include "operations/single_row.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double noise;
    tr_main_peak peak;
    tr_edge edge;
    tr_gaussian_fit fit;
} findings;

static void warn_of_doubts(const tr_curve_source *source, const findings *found, tr_result *answer)
{
    const tr_table *profile = &source->profile->table;
    if (tr_lost_pixels_under(profile, source->lost, found->peak.left, found->peak.right))
        tr_result_warn(answer, "pixels under the peak have no value, which may distort its width");
    if (tr_lost_pixels_under(profile, source->lost, found->edge.at_10, found->edge.at_90))
        tr_result_warn(answer, "pixels under the edge have no value, which may distort its width");
    if (found->peak.still_falls)
        tr_result_warn(answer,
                       "the profile ends before it levels off, so the FWHM may be too small");
    if (found->peak.flat_top)
        tr_result_warn(answer, "the peak's top is flat, so it may be saturated");
    if (found->fit.residual > 0.04 * found->fit.best.amplitude &&
        found->fit.residual > 2 * found->noise)
        tr_result_warn(answer,
                       "the profile is not one Gaussian: the residual is %.0f %% of the fit",
                       100 * found->fit.residual / found->fit.best.amplitude);
}

static const char *why_no_ratio(const tr_trace *curve, double low, double high)
{
    return curve->count < 2 ? tr_trace_why_blank(curve)
           : low < 0        ? "the profile has negative values"
           : high == 0      ? "the profile is all zero"
                            : NULL;
}

static bool fill(const tr_trace *curve, const findings *found, tr_result *answer, tr_error *error)
{
    const tr_main_peak *peak = &found->peak;
    const tr_edge *edge = &found->edge;
    const tr_gaussian *best = &found->fit.best, *off = &found->fit.error;
    const bool dips = answer->request.curve.dips;
    const double sign = dips ? -1 : 1, unit = curve->unit;
    const double low = dips ? -curve->high : curve->low, high = dips ? -curve->low : curve->high;
    const char *no_ratio = why_no_ratio(curve, low, high), *no_peak = peak->why_not;
    const char *no_fit = found->fit.why_not;
    const char *centred = peak->mirrored ? "the peak is at the centre of the rings" : NULL;
    const char *no_centroid = no_peak   ? no_peak
                              : centred ? centred
                                        : "the values above and below the baseline cancel";
    const double fwhm = peak->right - peak->left, rise = fabs(edge->at_90 - edge->at_10);
    const tr_entry entries[] = {
        {"centroid", peak->centroid, no_centroid},
        {"fwhm", fwhm, no_peak},
        {"edge_10_90", rise, edge->why_not},
        {"contrast", no_ratio ? NAN : (high / 2 - low / 2) / (high / 2 + low / 2), no_ratio},
        {"uniformity", no_ratio ? NAN : low / high, no_ratio},
        {"baseline", sign * peak->baseline + 0, no_peak},
        {"height", sign * peak->height + 0, no_peak},
        {"fwhm_left", peak->left, no_peak},
        {"fwhm_right", peak->right, no_peak},
        {"edge_10", dips ? edge->at_90 : edge->at_10, edge->why_not},
        {"edge_50", edge->at_50, edge->why_not},
        {"edge_90", dips ? edge->at_10 : edge->at_90, edge->why_not},
        {"fit_centre", best->centre, no_fit},
        {"fit_sigma", best->sigma, no_fit},
        {"fit_fwhm", TR_FWHM_PER_SIGMA * best->sigma, no_fit},
        {"fit_amplitude", sign * best->amplitude, no_fit},
        {"fit_offset", sign * best->offset + 0, no_fit},
        {"fit_residual", found->fit.residual, no_fit},
        {"fit_centre_error", off->centre, no_fit ? no_fit : centred},
        {"fit_sigma_error", off->sigma, no_fit},
        {"fit_fwhm_error", TR_FWHM_PER_SIGMA * off->sigma, no_fit},
        {"fit_amplitude_error", off->amplitude, no_fit},
        {"fit_offset_error", off->offset, no_fit},
    };
    const tr_entry physical[] = {
        {"centroid", unit * peak->centroid, NULL},
        {"fwhm", unit * fwhm, NULL},
        {"edge_10_90", unit * rise, NULL},
        {"edge_50", unit * edge->at_50, NULL},
        {"fit_centre", unit * best->centre, NULL},
        {"fit_sigma", unit * best->sigma, NULL},
        {"fit_fwhm", unit * TR_FWHM_PER_SIGMA * best->sigma, NULL},
        {"fit_centre_error", unit * off->centre, NULL},
        {"fit_sigma_error", unit * off->sigma, NULL},
        {"fit_fwhm_error", unit * TR_FWHM_PER_SIGMA * off->sigma, NULL},
    };
    return tr_fill_single_row(answer, entries, TR_COUNT(entries), physical, TR_COUNT(physical),
                              error);
}

bool tr_answer_summary(const tr_curve_source *source, const tr_trace *curve, tr_result *answer,
                       tr_error *error)
{
    double *scratch = tr_alloc(curve->count, 2 * sizeof *scratch, error);
    if (!scratch)
        return false;
    double *pattern_noises = scratch + curve->count;
    tr_noise_beneath_patterns(curve, pattern_noises);
    findings found = {.noise = tr_noise_without_patterns(curve, pattern_noises, scratch)};
    /* A fine pattern on a larger peak or edge disturbs its crossings as noise does, and is best
     * treated as noise. Where nothing is larger, the pattern is what there is to measure. */
    const double roughness = tr_trace_noise(curve, 0, curve->count, scratch);
    const bool larger = curve->high - curve->low > tr_trace_noise_reach(curve, roughness);
    found.peak = tr_find_main_peak(curve, roughness, scratch);
    if (found.peak.why_not && found.noise < roughness)
        found.peak = tr_find_main_peak(curve, found.noise, scratch);
    found.edge = tr_find_edge(curve, larger ? roughness : found.noise, scratch);
    free(scratch);
    if (!tr_fit_gaussian(curve, &found.peak, &found.fit, error))
        return false;
    warn_of_doubts(source, &found, answer);
    return tr_warn_of_slant(source, &found.peak, &found.edge, answer, error) &&
           fill(curve, &found, answer, error);
}
