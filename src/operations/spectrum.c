/* spectrum: a profile's amplitude spectrum, or its strongest periods. */
#include "operations/curve.h"

#include "numerics/spectrum.h"

#include <math.h>
#include <stdlib.h>

static const tr_parameter periods = {
    .name = "periods",
    .help = "only the periods that stand out, strongest first",
};

static const tr_column columns[] = {
    {"frequency", "Frequency", "1/px", .help = "In cycles a pixel."},
    {"period", "Period", "px", .help = "The length of one cycle."},
    {"amplitude", "Amplitude", "value", .help = "The height of the sine that has this period."},
    {"floor", "Floor", "value", "The median amplitude beside it.", .with = &periods},
    {"frequency_per_UNIT", "Frequency", "1/UNIT",
     .help = "In cycles for each of the scale's unit."},
    TR_COLUMN_IN_UNIT("period"),
    {0},
};

static void add_row(const tr_profile_curve *curve, tr_period row, tr_table *table)
{
    const double unit = curve->trace.unit;
    TR_ADD_NUMBERS(table, row.frequency, 1 / row.frequency, row.amplitude);
    if (tr_given(curve->run->arguments, &periods))
        TR_ADD_NUMBERS(table, row.floor);
    if (tr_scale_is_set(&curve->profile->scale))
        TR_ADD_NUMBERS(table, row.frequency / unit, unit / row.frequency);
}

static void add_periods(const tr_profile_curve *curve, const tr_spectrum *spectrum,
                        tr_result *result)
{
    tr_period found[TR_MAX_PERIODS];
    const size_t count = tr_find_periods(spectrum, found);
    for (size_t i = 0; i < count; i++)
        add_row(curve, found[i], &result->table);
    if (count == 0)
        tr_result_warn(result, "no period stands out of the noise");
}

static void add_spectrum(const tr_profile_curve *curve, const tr_spectrum *spectrum,
                         tr_result *result)
{
    const double length = 2 * ((double)spectrum->count - 1) * curve->trace.step;
    for (size_t k = spectrum->first; k < spectrum->count; k++)
        add_row(curve, (tr_period){(double)k / length, spectrum->amplitudes[k], NAN},
                &result->table);
}

static bool measure(const tr_profile_curve *curve, tr_result *result, tr_error *error)
{
    if (tr_warn_if_blank(curve, result))
        return true;
    if (curve->trace.count < TR_SPECTRUM_LEAST_SAMPLES) {
        tr_result_warn(result, "a spectrum needs %d samples", TR_SPECTRUM_LEAST_SAMPLES);
        return true;
    }
    tr_spectrum spectrum;
    if (!tr_spectrum_of(&curve->trace, &spectrum, error))
        return false;
    (tr_given(curve->run->arguments, &periods) ? add_periods : add_spectrum)(curve, &spectrum,
                                                                             result);
    free(spectrum.amplitudes);
    return true;
}

static bool run_spectrum(const tr_run *run, tr_result *result, tr_error *error)
{
    return tr_run_on_curve(run, measure, result, error);
}

const tr_operation tr_operation_spectrum = {
    .name = "spectrum",
    .title = "Spectrum",
    .summary = "A profile's amplitude spectrum, or its strongest periods",
    .parameters = (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &periods, NULL},
    .columns = columns,
    .run = run_spectrum,
    .check = tr_check_curve,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
    .host_ns_per_pixel = 0.9,
};
