/* measure: a profile's centroid, FWHM, edge, contrast and Gaussian fit. */
#include "base/memory.h"
#include "numerics/gaussian.h"
#include "numerics/pattern.h"
#include "operations/single_row.h"
#include "operations/slant.h"

#include <math.h>
#include <stdlib.h>

static const tr_column columns[] = {
    {"centroid", "Centroid", "px",
     .help = "The mean position, weighted by the value above the baseline."},
    {"fwhm", "FWHM", "px",
     .help = "The highest peak's width, halfway from the baseline to its top."},
    {"edge_10_90", "Edge 10–90 %", "px",
     .help = "The distance in which a single step rises from 10 % to 90 %."},
    {"contrast", "Contrast", "", .help = "Michelson's: (max − min) / (max + min)."},
    {"uniformity", "Uniformity", "", .help = "The minimum over the maximum."},
    {"baseline", "Baseline", "value",
     .help = "The median of the samples that are well clear of the peak."},
    {"height", "Height", "value", .help = "The peak's top."},
    {"fwhm_left", "FWHM from", "px", .help = "Where that width begins."},
    {"fwhm_right", "FWHM to", "px", .help = "Where it ends."},
    {"edge_10", "Edge at 10 %", "px", .help = "Where the step has risen by 10 %."},
    {"edge_50", "Edge at 50 %", "px", .help = "Where it has risen by half."},
    {"edge_90", "Edge at 90 %", "px", .help = "Where it has risen by 90 %."},
    {"fit_centre", "Fit centre", "px", .help = "The centre of the Gaussian that fits best."},
    {"fit_sigma", "Fit σ", "px", .help = "Its standard deviation."},
    {"fit_fwhm", "Fit FWHM", "px", .help = "Its width at half its height."},
    {"fit_amplitude", "Fit amplitude", "value", .help = "Its height above its offset."},
    {"fit_offset", "Fit offset", "value", .help = "The level that it stands on."},
    {"fit_residual", "Fit residual", "value", .help = "The sd of what the fit leaves over."},
    {"fit_centre_error", "Centre error", "px", .help = "The standard error of fit_centre."},
    {"fit_sigma_error", "σ error", "px", .help = "The standard error of fit_sigma."},
    {"fit_fwhm_error", "FWHM error", "px", .help = "The standard error of fit_fwhm."},
    {"fit_amplitude_error", "Amplitude error", "value",
     .help = "The standard error of fit_amplitude."},
    {"fit_offset_error", "Offset error", "value", .help = "The standard error of fit_offset."},
    TR_COLUMN_NOTES,
    TR_COLUMN_IN_UNIT("centroid"),
    TR_COLUMN_IN_UNIT("fwhm"),
    TR_COLUMN_IN_UNIT("edge_10_90"),
    TR_COLUMN_IN_UNIT("edge_50"),
    TR_COLUMN_IN_UNIT("fit_centre"),
    TR_COLUMN_IN_UNIT("fit_sigma"),
    TR_COLUMN_IN_UNIT("fit_fwhm"),
    TR_COLUMN_IN_UNIT("fit_centre_error"),
    TR_COLUMN_IN_UNIT("fit_sigma_error"),
    TR_COLUMN_IN_UNIT("fit_fwhm_error"),
    {0},
};

typedef struct {
    double noise;
    tr_main_peak peak;
    tr_main_edge edge;
    tr_gaussian_fit fit;
} findings;

static void warn_of_doubts(const tr_profile_curve *source, const findings *found, tr_result *result)
{
    if (tr_lost_pixels_under(source, found->peak.left, found->peak.right))
        tr_result_warn(result, "pixels under the peak have no value, which may distort its width");
    if (tr_lost_pixels_under(source, found->edge.at_10, found->edge.at_90))
        tr_result_warn(result, "pixels under the edge have no value, which may distort its width");
    if (found->peak.still_falls)
        tr_result_warn(result,
                       "the profile ends before it levels off, so the FWHM may be too small");
    if (found->peak.flat_top)
        tr_result_warn(result, "the peak's top is flat, so it may be saturated");
    if (found->fit.residual > 0.04 * found->fit.best.amplitude &&
        found->fit.residual > 2 * found->noise)
        tr_result_warn(result,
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

static bool fill(const tr_profile_curve *source, const findings *found, tr_result *result,
                 tr_error *error)
{
    const tr_trace *curve = &source->trace;
    const tr_main_peak *peak = &found->peak;
    const tr_main_edge *edge = &found->edge;
    const tr_gaussian *best = &found->fit.best, *off = &found->fit.error;
    const bool dips = source->flipped;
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
        {"centroid", peak->centroid, no_centroid, tr_curve_position(source, peak->centroid)},
        {"fwhm", fwhm, no_peak, unit * fwhm},
        {"edge_10_90", rise, edge->why_not, unit * rise},
        {"contrast", no_ratio ? NAN : (high / 2 - low / 2) / (high / 2 + low / 2), no_ratio, NAN},
        {"uniformity", no_ratio ? NAN : low / high, no_ratio, NAN},
        {"baseline", sign * peak->baseline + 0, no_peak, NAN},
        {"height", sign * peak->height + 0, no_peak, NAN},
        {"fwhm_left", peak->left, no_peak, NAN},
        {"fwhm_right", peak->right, no_peak, NAN},
        {"edge_10", dips ? edge->at_90 : edge->at_10, edge->why_not, NAN},
        {"edge_50", edge->at_50, edge->why_not, tr_curve_position(source, edge->at_50)},
        {"edge_90", dips ? edge->at_10 : edge->at_90, edge->why_not, NAN},
        {"fit_centre", best->centre, no_fit, tr_curve_position(source, best->centre)},
        {"fit_sigma", best->sigma, no_fit, unit * best->sigma},
        {"fit_fwhm", TR_FWHM_PER_SIGMA * best->sigma, no_fit,
         unit * TR_FWHM_PER_SIGMA * best->sigma},
        {"fit_amplitude", sign * best->amplitude, no_fit, NAN},
        {"fit_offset", sign * best->offset + 0, no_fit, NAN},
        {"fit_residual", found->fit.residual, no_fit, NAN},
        {"fit_centre_error", off->centre, no_fit ? no_fit : centred, unit * off->centre},
        {"fit_sigma_error", off->sigma, no_fit, unit * off->sigma},
        {"fit_fwhm_error", TR_FWHM_PER_SIGMA * off->sigma, no_fit,
         unit * TR_FWHM_PER_SIGMA * off->sigma},
        {"fit_amplitude_error", off->amplitude, no_fit, NAN},
        {"fit_offset_error", off->offset, no_fit, NAN},
    };
    return tr_add_single_row(result, entries, TR_COUNT(entries), error);
}

static bool measure(const tr_profile_curve *source, tr_result *result, tr_error *error)
{
    const tr_trace *curve = &source->trace;
    tr_warn_if_blank(source, result);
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
    found.edge = tr_find_main_edge(curve, larger ? roughness : found.noise, scratch);
    free(scratch);
    if (!tr_fit_gaussian(curve, &found.peak, &found.fit, error))
        return false;
    warn_of_doubts(source, &found, result);
    return tr_warn_of_slant(source, &found.peak, &found.edge, result, error) &&
           fill(source, &found, result, error);
}

static bool run_measure(const tr_run *run, tr_result *result, tr_error *error)
{
    return tr_run_on_curve(run, measure, result, error);
}

const tr_operation tr_operation_measure = {
    .name = "measure",
    .title = "Width and Fit",
    .summary = "A profile's centroid, FWHM, edge, contrast and Gaussian fit",
    .parameters = (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &tr_parameter_dips, NULL},
    .columns = columns,
    .run = run_measure,
    .check = tr_check_curve,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
    .host_ns_per_pixel = 0.9,
};
