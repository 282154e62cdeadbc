/* In a sine of any period, y[i − lag] + y[i + lag] is a fixed multiple of y[i], plus a constant.
 * The same holds for bars of any shape when the lag is near a whole number of periods. What such a
 * line leaves unexplained, in a window of samples, is noise. */
#include "numerics/pattern.h"

#include "numerics/order.h"

#include <math.h>
#include <string.h>

#define LONGEST_WINDOW 96
#define LEAST_FREEDOM 8

/* The best of many small samples of noise is far too low by chance. With f degrees of freedom, an
 * sd is multiplied by exp(CAUTION / f), and is then under half the truth less than once in 10⁹. */
#define CAUTION 28.0

/* Short windows fit into a small group of bars. Long ones see weaker bars, and reach the lags at
 * which a fractional period repeats. */
static const size_t window_sizes[] = {16, 24, 48, LONGEST_WINDOW};

static double unexplained(const double *y, size_t count, size_t lag)
{
    double inner = 0, outer = 0, inner_squares = 0, outer_squares = 0, products = 0;
    for (size_t i = lag; i + lag < count; i++) {
        const double pair = y[i - lag] + y[i + lag];
        inner += y[i];
        outer += pair;
        inner_squares += y[i] * y[i];
        outer_squares += pair * pair;
        products += y[i] * pair;
    }
    const double used = (double)(count - 2 * lag);
    inner_squares -= inner * inner / used;
    outer_squares -= outer * outer / used;
    products -= inner * outer / used;
    const double multiple = inner_squares > 0 ? fmax(-2, fmin(products / inner_squares, 2)) : 0;
    const double left = outer_squares - multiple * (2 * products - multiple * inner_squares);
    return sqrt(fmax(left, 0) / (used - 2) / (2 + multiple * multiple));
}

/* The sd that the window would have if all of its fourth differences were noise. */
static double apparent_noise(const double *y, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i + 4 < count; i++) {
        const double difference = y[i] + y[i + 4] - 4 * (y[i + 1] + y[i + 3]) + 6 * y[i + 2];
        squares += difference * difference;
    }
    return sqrt(squares / (double)(count - 4) / 70);
}

static double noise_in_window(const tr_trace *curve, size_t first, size_t count)
{
    /* In units of the curve's range, so that the squares neither overflow nor lose their digits. */
    const double range = curve->high - curve->low, rounding = curve->resolution / sqrt(12) / range;
    double y[LONGEST_WINDOW], least = INFINITY;
    for (size_t i = 0; i < count; i++)
        y[i] = (curve->y[first + i] - curve->y[first]) / range;
    /* A lag of one would explain the noise itself, where interpolation has smoothed it. */
    for (size_t lag = 2; 4 * lag <= count && 2 * lag + 2 + LEAST_FREEDOM <= count; lag++)
        least = fmin(least, fmax(unexplained(y, count, lag), rounding) *
                                exp(CAUTION / (double)(count - 2 * lag - 2)));
    return least < apparent_noise(y, count) ? least * range : INFINITY;
}

void tr_noise_beneath_patterns(const tr_trace *curve, double *noises)
{
    for (size_t i = 0; i < curve->count; i++)
        noises[i] = INFINITY;
    if (tr_trace_why_blank(curve) || curve->count < window_sizes[0])
        return;
    for (size_t kind = 0; kind < TR_COUNT(window_sizes); kind++) {
        const size_t size = TR_MIN(window_sizes[kind], curve->count), step = size / 3;
        for (size_t start = 0; start + size < curve->count + step; start += step) {
            const size_t first = TR_MIN(start, curve->count - size);
            const double noise = noise_in_window(curve, first, size);
            /* The pattern may go on for up to a step beyond the last window that it fills. */
            const size_t end = TR_MIN(first + size + step, curve->count);
            for (size_t i = first - TR_MIN(first, step); i < end && isfinite(noise); i++)
                noises[i] = fmin(noises[i], noise);
        }
    }
}

double tr_noise_without_patterns(const tr_trace *curve, const double *noises, double *scratch)
{
    const double rough = tr_trace_noise(curve, 0, curve->count, scratch);
    memcpy(scratch, noises, curve->count * sizeof *scratch);
    return fmin(rough, tr_median(scratch, curve->count));
}
