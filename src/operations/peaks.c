/* peaks: a profile's peaks or dips, and their widths. */
#include "operations/curve.h"

#include "numerics/peaks.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const tr_parameter prominence = {
    .name = "prominence",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "P",
    .help = "the least that counts (what stands out of the noise)",
    .expected = "a number, 0 or more",
    .high = DBL_MAX,
};

static const tr_column columns[] = {
    {"position", "Position", "px", .help = "Where the peak's top is."},
    {"height", "Height", "value", .help = "Its highest sample; of a dip, the lowest."},
    {"prominence", "Prominence", "value", .help = "How far it stands above the ground around it."},
    {"fwhm", "FWHM", "px", .help = "Its width at half that prominence."},
    {"area", "Area", "value·px", .help = "Its area above that ground."},
    {"left", "Left", "px", .help = "Where that width begins."},
    {"right", "Right", "px", .help = "Where it ends."},
    TR_COLUMN_IN_UNIT("position"),
    TR_COLUMN_IN_UNIT("fwhm"),
    TR_COLUMN_IN_UNIT("area"),
    {0},
};

static bool measure(const tr_profile_curve *curve, tr_result *result, tr_error *error)
{
    const double least = tr_number(curve->run->arguments, &prominence, NAN),
                 unit = curve->trace.unit;
    const char *kind = curve->flipped ? "dip" : "peak";
    size_t count, doubtful = 0;
    tr_peak *peaks = tr_find_peaks(&curve->trace, least, &count, error);
    if (!peaks)
        return false;
    for (const tr_peak *peak = peaks; peak < peaks + count; peak++) {
        const double width = peak->right - peak->left;
        TR_ADD_NUMBERS(&result->table, peak->position,
                       curve->flipped ? 0 - peak->height : peak->height, peak->prominence, width,
                       peak->area, peak->left, peak->right);
        if (tr_scale_is_set(&result->scale))
            TR_ADD_NUMBERS(&result->table, peak->position * unit, width * unit, peak->area * unit);
        doubtful += tr_lost_pixels_under(curve, peak->left, peak->right);
    }
    free(peaks);
    if (doubtful > 0)
        tr_result_warn(result, "pixels under %zu of the %ss have no value, which may distort them",
                       doubtful, kind);
    if (!tr_warn_if_blank(curve, result) && count == 0)
        tr_result_warn(result, "no %s %s", kind,
                       isnan(least) ? "stands out of the noise" : "is that prominent");
    return true;
}

static bool run_peaks(const tr_run *run, tr_result *result, tr_error *error)
{
    return tr_run_on_curve(run, measure, result, error);
}

const tr_operation tr_operation_peaks = {
    .name = "peaks",
    .title = "Peaks",
    .summary = "Find a profile's peaks or dips, and their widths",
    .parameters =
        (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &tr_parameter_dips, &prominence, NULL},
    .columns = columns,
    .run = run_peaks,
    .check = tr_check_curve,
    .count_saturated = tr_count_saturated_in_profile,
    .host_ns_per_pixel = 0.9,
};
