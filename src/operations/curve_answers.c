#include "operations/curve_answers.h"

#include "base/memory.h"
#include "numerics/peaks.h"
#include "numerics/spectrum.h"
#include "operations/single_row.h"

#include <math.h>
#include <stdlib.h>

static void add_cells(tr_table *table, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tr_table_add(table, tr_cell_real(values[i]));
}

#define ADD_CELLS(table, ...)                                                                      \
    add_cells(table, (const double[]){__VA_ARGS__}, TR_COUNT(((const double[]){__VA_ARGS__})))

static bool answer_peaks(const tr_curve_source *source, const tr_trace *curve, tr_result *answer,
                         tr_error *error)
{
    const tr_curve_options *options = &answer->request.curve;
    const tr_scale *scale = &answer->request.scale;
    size_t count;
    tr_peak *peaks =
        tr_find_peaks(curve, options->has_prominence ? options->prominence : NAN, &count, error);
    if (!peaks)
        return false;
    tr_table *table = &answer->table;
    tr_table_add_columns(table, "position,height,prominence,fwhm,area,left,right");
    if (tr_scale_is_set(scale))
        tr_table_add_columns(table, "position_%s,fwhm_%s,area_%s", scale->unit, scale->unit,
                             scale->unit);
    size_t doubtful = 0;
    for (const tr_peak *peak = peaks; peak < peaks + count; peak++) {
        const double width = peak->right - peak->left;
        doubtful +=
            tr_lost_pixels_under(&source->profile->table, source->lost, peak->left, peak->right);
        ADD_CELLS(table, peak->position, options->dips ? 0 - peak->height : peak->height,
                  peak->prominence, width, peak->area, peak->left, peak->right);
        if (tr_scale_is_set(scale))
            ADD_CELLS(table, peak->position * curve->unit, width * curve->unit,
                      peak->area * curve->unit);
    }
    free(peaks);
    if (doubtful > 0)
        tr_result_warn(answer, "pixels under %zu of the %s have no value, which may distort them",
                       doubtful, options->dips ? "dips" : "peaks");
    if (count == 0 && !tr_trace_why_blank(curve))
        tr_result_warn(answer, "no %s %s", options->dips ? "dip" : "peak",
                       options->has_prominence ? "is that prominent" : "stands out of the noise");
    return tr_table_ok(table, error);
}

static bool answer_cursors(const tr_trace *curve, tr_result *answer, tr_error *error)
{
    const tr_curve_options *options = &answer->request.curve;
    const double first = curve->count ? curve->x[0] : NAN;
    const double last = curve->count ? curve->x[curve->count - 1] : NAN;
    const double a = options->has_cursors ? options->cursors[0] : first;
    const double b = options->has_cursors ? options->cursors[1] : last;
    const double at_a = tr_trace_value(curve, a), at_b = tr_trace_value(curve, b);
    const double area = tr_trace_area(curve, fmin(a, b), fmax(a, b), 0);
    const char *why = curve->count ? "a cursor is outside the profile" : tr_trace_why_blank(curve);
    if (isnan(at_a) || isnan(at_b))
        tr_result_warn(answer, "%s", why);
    const tr_entry entries[] = {
        {"dx", b - a, why}, {"dy", at_b - at_a, why}, {"area", area, why},    {"a", a, why},
        {"b", b, why},      {"value_a", at_a, why},   {"value_b", at_b, why},
    };
    const tr_entry physical[] = {{"dx", (b - a) * curve->unit, NULL},
                                 {"area", area * curve->unit, NULL},
                                 {"a", a * curve->unit, NULL},
                                 {"b", b * curve->unit, NULL}};
    return tr_fill_single_row(answer, entries, TR_COUNT(entries), physical, TR_COUNT(physical),
                              error);
}

static void add_frequency(const tr_trace *curve, tr_period row, tr_result *answer)
{
    ADD_CELLS(&answer->table, row.frequency, 1 / row.frequency, row.amplitude);
    if (answer->request.curve.periods)
        ADD_CELLS(&answer->table, row.floor);
    if (tr_scale_is_set(&answer->request.scale))
        ADD_CELLS(&answer->table, row.frequency / curve->unit, curve->unit / row.frequency);
}

static bool answer_spectrum(const tr_trace *curve, tr_result *answer, tr_error *error)
{
    const tr_scale *scale = &answer->request.scale;
    const bool only_periods = answer->request.curve.periods;
    tr_table_add_columns(&answer->table, "frequency,period,amplitude%s",
                         only_periods ? ",floor" : "");
    if (tr_scale_is_set(scale))
        tr_table_add_columns(&answer->table, "frequency_per_%s,period_%s", scale->unit,
                             scale->unit);
    if (tr_trace_why_blank(curve))
        return true;
    if (curve->count < TR_SPECTRUM_LEAST_SAMPLES) {
        tr_result_warn(answer, "a spectrum needs %d samples", TR_SPECTRUM_LEAST_SAMPLES);
        return true;
    }
    tr_spectrum spectrum;
    if (!tr_spectrum_of(curve, &spectrum, error))
        return false;
    tr_period periods[TR_MAX_PERIODS];
    const size_t count = only_periods ? tr_find_periods(&spectrum, periods) : 0;
    for (size_t i = 0; i < count; i++)
        add_frequency(curve, periods[i], answer);
    if (only_periods && count == 0)
        tr_result_warn(answer, "no period stands out of the noise");
    const double length = 2 * ((double)spectrum.count - 1) * curve->step;
    for (size_t k = spectrum.first; !only_periods && k < spectrum.count; k++)
        add_frequency(curve, (tr_period){(double)k / length, spectrum.amplitudes[k], NAN}, answer);
    free(spectrum.amplitudes);
    return tr_table_ok(&answer->table, error);
}

/* How many pixels each sample of a profile has lost, for the caller to free. Rings count as whole:
 * their pixels are alike, so the mean of the others stands in well for those that are missing. */
static uint32_t *count_lost(const tr_job *job, const tr_result *profile, tr_error *error)
{
    const uint32_t full = tr_profile_breadth(job, profile);
    const tr_table *table = &profile->table;
    const size_t rows = tr_table_row_count(table);
    const int32_t counts = tr_table_find(table, "count");
    uint32_t *lost = tr_alloc(rows, sizeof *lost, error);
    for (size_t row = 0; lost && full > 0 && row < rows; row++)
        lost[row] = full - (uint32_t)tr_table_number(table, row, counts);
    return lost;
}

bool tr_answer_profile(tr_device *device, const tr_job *job, const tr_result *profile,
                       tr_result *answer, tr_error *error)
{
    const tr_op op = answer->request.op;
    const bool flip = answer->request.curve.dips && (op == TR_OP_PEAKS || op == TR_OP_MEASURE);
    uint32_t *lost = count_lost(job, profile, error);
    const tr_curve_source source = {device, job, profile, lost, flip};
    tr_trace curve;
    if (!lost || !tr_curve_of(&source, profile, &curve, error)) {
        free(lost);
        return false;
    }
    if (op != TR_OP_CURSORS && tr_trace_why_blank(&curve))
        tr_result_warn(answer, "%s", tr_trace_why_blank(&curve));
    if (curve.gaps > 0)
        tr_result_warn(answer, "the profile has no value at %zu of its samples, which are bridged",
                       curve.gaps);
    const bool done = op == TR_OP_PEAKS      ? answer_peaks(&source, &curve, answer, error)
                      : op == TR_OP_CURSORS  ? answer_cursors(&curve, answer, error)
                      : op == TR_OP_SPECTRUM ? answer_spectrum(&curve, answer, error)
                                             : tr_answer_summary(&source, &curve, answer, error);
    tr_trace_clear(&curve);
    free(lost);
    return done;
}
