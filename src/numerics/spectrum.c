/* A Hann window, and padding to four times the length or a little more. A sine between two bins
 * then loses under 1 %, and the FFT never meets a large prime, for which it takes quadratic time.
 */
#include "numerics/spectrum.h"

#include "base/memory.h"
#include "numerics/order.h"

#include <kiss_fftr.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PADDING = 4,
    LOBE_CYCLES = 2, /* the half width of the window's main lobe */
    FLOOR_CYCLES = 24,
    LEAST_CYCLES = 3,
};

#define LEAST_OVER_FLOOR 4.5
#define FFT_PRECISION 1e-5 /* of the largest amplitude: the library works in floats */

static double hann(size_t i, size_t count)
{
    return 0.5 - 0.5 * cos(2 * M_PI * ((double)i + 0.5) / (double)count);
}

static double level_shape(size_t i, size_t count)
{
    (void)i;
    (void)count;
    return 1;
}

static double slope_shape(size_t i, size_t count)
{
    return (double)i - ((double)count - 1) / 2;
}

static double alternating_shape(size_t i, size_t count)
{
    (void)count;
    return i % 2 ? -1 : 1;
}

/* Subtracts the multiple of a shape that fits best under the window, and returns it. */
static double take_out(double (*shape)(size_t i, size_t count), double *values,
                       const double *window, size_t count)
{
    double along = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        along += window[i] * shape(i, count) * values[i];
        norm += window[i] * shape(i, count) * shape(i, count);
    }
    for (size_t i = 0; i < count; i++)
        values[i] -= along / norm * shape(i, count);
    return along / norm;
}

/* Fills `samples`, scaled to the curve's range. A period of two samples has no phase, and would
 * read double, so it is taken out and its amplitude returned. */
static double prepare(const tr_trace *curve, size_t count, double *values, float *samples)
{
    double *window = values + count;
    const double range = curve->high - curve->low;
    for (size_t i = 0; i < count; i++) {
        values[i] = range > 0 ? (tr_trace_bridged(curve, i).y - curve->low) / range : 0;
        window[i] = hann(i, count);
    }
    take_out(level_shape, values, window, count);
    take_out(slope_shape, values, window, count);
    const double alternating = take_out(alternating_shape, values, window, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)(values[i] * window[i]);
    return fabs(alternating);
}

bool tr_spectrum_of(const tr_trace *curve, tr_spectrum *spectrum, tr_error *error)
{
    const size_t count = curve->count + curve->gaps;
    const size_t half = (size_t)kiss_fft_next_fast_size((int)(PADDING * count / 2));
    *spectrum = (tr_spectrum){.first = tr_divide_up(2 * half, count),
                              .count = half + 1,
                              .rounding = 1e-12 * fmax(-curve->low, curve->high),
                              .spacing = 1 / (2 * (double)half * curve->step),
                              .per_cycle = 2 * (double)half / (double)count};
    double *values = tr_alloc(2 * count, sizeof *values, error);
    float *samples = tr_alloc(2 * half, sizeof *samples, error);
    kiss_fft_cpx *bins = tr_alloc(half + 1, sizeof *bins, error);
    kiss_fftr_cfg plan = kiss_fftr_alloc((int)(2 * half), 0, NULL, NULL);
    if (!plan)
        tr_error_set(error, TR_ERROR_MEMORY, "out of memory");
    if (values && samples && bins && plan &&
        (spectrum->amplitudes = tr_alloc(half + 1, sizeof *spectrum->amplitudes, error))) {
        const double range = curve->high - curve->low;
        spectrum->amplitudes[half] = range * prepare(curve, count, values, samples);
        kiss_fftr(plan, samples, bins);
        for (size_t k = 0; k < half; k++)
            spectrum->amplitudes[k] = range * (4 * hypotf(bins[k].r, bins[k].i) / (double)count);
    }
    kiss_fftr_free(plan);
    free(values);
    free(samples);
    free(bins);
    return spectrum->amplitudes != NULL;
}

/* The median on one side of amplitude k, outside its own lobe; NaN if the spectrum ends there. */
static double floor_beside(const tr_spectrum *spectrum, size_t k, double side)
{
    double near[FLOOR_CYCLES];
    size_t count = 0;
    for (; count < FLOOR_CYCLES; count++) {
        const double at = (double)k + side * (double)(LOBE_CYCLES + count) * spectrum->per_cycle;
        if (at < (double)spectrum->first || at > (double)spectrum->count - 1)
            break;
        near[count] = spectrum->amplitudes[(size_t)at];
    }
    return tr_median(near, count);
}

static tr_period refine(const tr_spectrum *spectrum, size_t k)
{
    const double *a = spectrum->amplitudes + k;
    tr_period period = {(double)k * spectrum->spacing, a[0],
                        fmax(floor_beside(spectrum, k, -1), floor_beside(spectrum, k, 1))};
    if (k + 2 < spectrum->count && a[-1] > 0 && a[1] > 0) {
        const double before = log(a[-1] / a[0]), after = log(a[1] / a[0]);
        const double shift = (before - after) / (2 * (before + after));
        period.frequency += shift * spectrum->spacing;
        period.amplitude *= exp((after - before) * shift / 4);
    }
    return period;
}

/* Whether the window alone could have put this much here, from something stronger nearby. */
static bool is_leakage(const tr_spectrum *spectrum, size_t k)
{
    const size_t reach = (size_t)(2 * FLOOR_CYCLES * spectrum->per_cycle);
    for (size_t other = k - TR_MIN(k, reach); other < TR_MIN(k + reach, spectrum->count); other++) {
        const double cycles = fabs((double)other - (double)k) / spectrum->per_cycle;
        const double share = cycles < LOBE_CYCLES ? 1 : 3 / (M_PI * cycles * (cycles * cycles - 1));
        if (spectrum->amplitudes[other] * share > spectrum->amplitudes[k])
            return true;
    }
    return false;
}

size_t tr_find_periods(const tr_spectrum *spectrum, tr_period periods[TR_MAX_PERIODS])
{
    const double *a = spectrum->amplitudes;
    double least = spectrum->rounding;
    for (size_t k = 0; k < spectrum->count; k++)
        least = fmax(least, FFT_PRECISION * a[k]);
    size_t count = 0;
    for (size_t k = (size_t)(LEAST_CYCLES * spectrum->per_cycle); k < spectrum->count; k++) {
        if (a[k] <= least || a[k] <= a[k - 1] || (k + 1 < spectrum->count && a[k] < a[k + 1]) ||
            is_leakage(spectrum, k))
            continue;
        const tr_period found = refine(spectrum, k);
        size_t place = count;
        while (place > 0 && periods[place - 1].amplitude < found.amplitude)
            place--;
        if (!(found.amplitude > LEAST_OVER_FLOOR * found.floor) || place == TR_MAX_PERIODS)
            continue;
        count = TR_MIN(count + 1, TR_MAX_PERIODS);
        memmove(periods + place + 1, periods + place, (count - 1 - place) * sizeof *periods);
        periods[place] = found;
    }
    return count;
}
