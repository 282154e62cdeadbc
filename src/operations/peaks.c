#include "operations/peaks.h"

#include "numerics/baseline.h"
#include "operations/curve.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_EDITS 1000

static const tr_parameter prominence = {
    .name = "prominence",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "P",
    .help = "the least that counts (what stands out of the noise)",
    .expected = "a number, 0 or more",
    .high = DBL_MAX,
};

const tr_parameter tr_parameter_add_peak = {
    .name = "add-peak",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "[REGION=]POSITION",
    .help = "list a peak here too",
    .expected = "a position in pixels, such as 412 or lane2=412",
    .repeats = MOST_EDITS,
    .list = TR_PEAK_EDITS,
    .takes_name = true,
};

const tr_parameter tr_parameter_remove_peak = {
    .name = "remove-peak",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "[REGION=]POSITION",
    .help = "leave out the peak that is here",
    .expected = "a position in pixels, such as 412 or lane2=412",
    .repeats = MOST_EDITS,
    .list = TR_PEAK_EDITS,
    .takes_name = true,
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
    {"net_area", "Net area", "value·px", .help = "Its area above the common baseline."},
    {"share", "Share", "%", .help = "Its part of the net area of all that are listed."},
    {"start", "Start", "px", .help = "Where the net area begins: at a valley or at its foot."},
    {"end", "End", "px", .help = "Where the net area ends."},
    {"baseline_start", "Baseline at start", "value", .help = "The baseline's value at the start."},
    {"baseline_end", "Baseline at end", "value", .help = "The baseline's value at the end."},
    {"kind", "Kind", "", .help = "A peak, a shoulder on another's flank, or one that you added."},
    TR_COLUMN_IN_UNIT("net_area"),
    {0},
};

static bool check_region(const tr_run *run, const tr_argument *edit, tr_error *error)
{
    for (uint32_t i = 0; i < run->regions->count; i++) {
        const char *name = run->regions->items[i].name;
        if (name && strcmp(name, edit->name) == 0)
            return true;
    }
    return tr_fail(error, TR_ERROR_USAGE, "--%s: no one region is called '%s'",
                   edit->parameter->name, edit->name);
}

static bool apply_edit(const tr_profile_curve *curve, const tr_argument *edit, tr_bands *bands,
                       tr_result *result, tr_error *error)
{
    const char *region = curve->run->region->name;
    const double position = edit->numbers[0];
    if (edit->name && !(region && strcmp(edit->name, region) == 0))
        return check_region(curve->run, edit, error);
    if (edit->parameter == &tr_parameter_remove_peak) {
        if (!tr_remove_band(&curve->trace, bands, position))
            tr_result_warn(result, "there is no peak to remove at %s", edit->text);
        return true;
    }
    if (!isnan(tr_trace_value(&curve->trace, position)))
        return tr_add_band(&curve->trace, bands, position, error);
    tr_result_warn(result, "no peak is added at %s, which is outside the profile", edit->text);
    return true;
}

static double value_of(const tr_profile_curve *curve, double y)
{
    return curve->flipped ? 0 - y : y;
}

static void add_row(const tr_profile_curve *curve, const tr_band *band, double total,
                    tr_result *result)
{
    static const char *const kinds[] = {
        [TR_BAND_PEAK] = "peak", [TR_BAND_SHOULDER] = "shoulder", [TR_BAND_ADDED] = "added"};
    const tr_peak *peak = &band->peak;
    const double width = peak->right - peak->left, unit = curve->trace.unit;
    const bool scaled = tr_scale_is_set(&result->scale);
    tr_table *table = &result->table;
    TR_ADD_NUMBERS(table, peak->position, value_of(curve, peak->height), peak->prominence, width,
                   peak->area, peak->left, peak->right);
    if (scaled)
        TR_ADD_NUMBERS(table, tr_curve_position(curve, peak->position), width * unit,
                       peak->area * unit);
    TR_ADD_NUMBERS(table, band->area, total > 0 ? 100 * band->area / total : NAN, band->start.x,
                   band->end.x, value_of(curve, band->start.y), value_of(curve, band->end.y));
    tr_table_add(table, tr_cell_text(kinds[band->kind]));
    if (scaled)
        TR_ADD_NUMBERS(table, band->area * unit);
}

static void add_rows(const tr_profile_curve *curve, const tr_bands *bands, tr_result *result)
{
    double total = 0;
    for (size_t i = 0; i < bands->count; i++)
        total += bands->items[i].removed ? 0 : bands->items[i].area;
    size_t doubtful = 0;
    for (size_t i = 0; i < bands->count; i++) {
        const tr_band *band = &bands->items[i];
        if (band->removed)
            continue;
        add_row(curve, band, total, result);
        doubtful += band->kind == TR_BAND_PEAK
                        ? tr_lost_pixels_under(curve, band->peak.left, band->peak.right)
                        : tr_lost_pixels_under(curve, band->start.x, band->end.x);
    }
    const char *kind = curve->flipped ? "dip" : "peak";
    if (doubtful > 0)
        tr_result_warn(result, "pixels under %zu of the %ss have no value, which may distort them",
                       doubtful, kind);
    if (!tr_warn_if_blank(curve, result) && bands->count == 0)
        tr_result_warn(result, "no %s %s", kind,
                       tr_given(curve->run->arguments, &prominence) ? "is that prominent"
                                                                    : "stands out of the noise");
}

static bool measure(const tr_profile_curve *curve, tr_result *result, tr_error *error)
{
    tr_bands bands = {0};
    const tr_arguments *arguments = curve->run->arguments,
                       edits = tr_arguments_of(arguments, TR_PEAK_EDITS);
    bool done = tr_find_bands(&curve->trace, tr_number(arguments, &prominence, NAN), &bands, error);
    for (uint32_t i = 0; done && i < edits.count; i++)
        done = apply_edit(curve, edits.items[i], &bands, result, error);
    done = done && tr_measure_bands(&curve->trace, &bands, error);
    if (done)
        add_rows(curve, &bands, result);
    free(bands.items);
    return done;
}

static bool run_peaks(const tr_run *run, tr_result *result, tr_error *error)
{
    return tr_run_on_curve(run, measure, result, error);
}

const tr_operation tr_operation_peaks = {
    .name = "peaks",
    .title = "Peaks",
    .summary = "Find a profile's peaks or dips, their widths and areas",
    .parameters =
        (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &tr_parameter_dips, &prominence,
                                      &tr_parameter_add_peak, &tr_parameter_remove_peak, NULL},
    .columns = columns,
    .run = run_peaks,
    .check = tr_check_curve,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
    .host_ns_per_pixel = 0.9,
};
