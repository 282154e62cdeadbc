#include "numerics/trace.h"

#include "base/memory.h"
#include "numerics/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SAMPLES_FOR_NOISE 16
#define SUMMIT_SHARE 0.75 /* of a peak's height, above which samples place its top */

bool tr_trace_from_profile(const tr_table *table, double quantum, bool flip, tr_trace *curve,
                           tr_error *error)
{
    const size_t rows = tr_table_row_count(table);
    const int32_t means = tr_table_find(table, "mean"), counts = tr_table_find(table, "count");
    double *numbers = tr_alloc(2 * rows, sizeof *numbers, error);
    if (!numbers)
        return false;
    *curve = (tr_trace){.x = numbers, .y = numbers + rows, .step = 1, .low = NAN, .high = NAN};
    size_t first = 0;
    double most_pixels = 1;
    for (size_t row = 0; row < rows; row++) {
        const double value = tr_table_number(table, row, means) * (flip ? -1 : 1);
        if (isnan(value))
            continue;
        first = curve->count ? first : row;
        curve->gaps = row - first - curve->count;
        curve->x[curve->count] = tr_table_number(table, row, 0);
        curve->y[curve->count++] = value;
        curve->low = fmin(curve->low, value);
        curve->high = fmax(curve->high, value);
        most_pixels = fmax(most_pixels, tr_table_number(table, row, counts));
    }
    if (rows > 1)
        curve->step = tr_table_number(table, 1, 0) - tr_table_number(table, 0, 0);
    curve->unit = NAN;
    curve->resolution = fmax(quantum / most_pixels, 1e-12 * fmax(-curve->low, curve->high));
    curve->from_centre = strcmp(table->names[0], "radius") == 0 && first <= 1;
    return true;
}

void tr_trace_clear(tr_trace *curve)
{
    free(curve->x);
    *curve = (tr_trace){0};
}

const char *tr_trace_why_blank(const tr_trace *curve)
{
    if (curve->count < 2)
        return curve->count ? "the profile has only one sample" : "the profile has no values";
    if (!(curve->high - curve->low < 1e300))
        return "the profile's values are too large";
    const bool flat = curve->high - curve->low <= 1e-12 * fmax(-curve->low, curve->high);
    return flat ? "the profile is flat" : NULL;
}

size_t tr_trace_count_before(const tr_trace *curve, double x)
{
    size_t low = 0, high = curve->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (curve->x[middle] < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double tr_trace_value(const tr_trace *curve, double x)
{
    const size_t next = tr_trace_count_before(curve, x);
    if (next < curve->count && curve->x[next] == x)
        return curve->y[next];
    if (next == 0 || next == curve->count)
        return NAN;
    const double share = (x - curve->x[next - 1]) / (curve->x[next] - curve->x[next - 1]);
    return curve->y[next - 1] + share * (curve->y[next] - curve->y[next - 1]);
}

double tr_trace_area(const tr_trace *curve, double from, double to, double level)
{
    tr_point last = {from, tr_trace_value(curve, from) - level};
    double area = 0;
    for (size_t i = tr_trace_count_before(curve, from); i < curve->count && curve->x[i] < to; i++) {
        area += (curve->x[i] - last.x) * (curve->y[i] - level + last.y) / 2;
        last = (tr_point){curve->x[i], curve->y[i] - level};
    }
    return area + (to - last.x) * (tr_trace_value(curve, to) - level + last.y) / 2;
}

tr_point tr_trace_bridged(const tr_trace *curve, size_t index)
{
    if (curve->gaps == 0)
        return (tr_point){curve->x[index], curve->y[index]};
    const double x = fmin(curve->x[0] + (double)index * curve->step, curve->x[curve->count - 1]);
    return (tr_point){x, tr_trace_value(curve, x)};
}

/* From fourth differences, which are blind to any cubic. */
static double roughness(const double *y, size_t count, size_t lag, double *scratch)
{
    const size_t differences = count - 4 * lag;
    for (size_t i = 0; i < differences; i++)
        scratch[i] = fabs(y[i] - y[i + 2 * lag] + (y[i + 4 * lag] - y[i + 2 * lag]) -
                          4 * (y[i + lag] - y[i + 2 * lag] + (y[i + 3 * lag] - y[i + 2 * lag])));
    return TR_SD_PER_MEDIAN_DEVIATION * tr_median(scratch, differences) / sqrt(70);
}

double tr_trace_noise(const tr_trace *curve, size_t first, size_t end, double *scratch)
{
    const double rounding = curve->resolution / sqrt(12);
    if (end - first < LEAST_SAMPLES_FOR_NOISE)
        return rounding;
    /* Interpolation and demosaicing make neighbours alike, which hides noise at a lag of one. */
    const double near = roughness(curve->y + first, end - first, 1, scratch);
    const double far = roughness(curve->y + first, end - first, 2, scratch);
    return fmax(fmin(fmax(near, far), 2 * near), rounding);
}

double tr_trace_noise_reach(const tr_trace *curve, double noise)
{
    return noise * (2 * sqrt(2 * log((double)curve->count)) + 1);
}

/* The vertex of the least-squares parabola through the heights above `base` of some samples, or
 * through their logarithms, which is exact for a Gaussian. NaN if it opens upwards. */
static tr_point vertex(const tr_trace *curve, size_t first, size_t last, double base, bool logs)
{
    const double count = (double)(last - first + 1);
    double centre = 0, square = 0, cube = 0;
    for (size_t i = first; i <= last; i++)
        centre += (curve->x[i] - curve->x[first]) / count;
    centre += curve->x[first];
    for (size_t i = first; i <= last; i++) {
        const double u = curve->x[i] - centre;
        square += u * u;
        cube += u * u * u;
    }
    /* 1, u and `bend` are orthogonal over these samples. */
    double level = 0, slope = 0, curvature = 0, norm = 0;
    for (size_t i = first; i <= last; i++) {
        const double u = curve->x[i] - centre, bend = u * u - u * cube / square - square / count;
        const double height = logs ? log(curve->y[i] - base) : curve->y[i] - base;
        level += height / count;
        slope += height * u / square;
        curvature += height * bend;
        norm += bend * bend;
    }
    curvature /= norm;
    slope -= curvature * cube / square;
    const double u = curvature < 0 ? -slope / (2 * curvature) : NAN;
    const double height = level - curvature * square / count + slope * u / 2;
    return (tr_point){centre + u, base + (logs ? exp(height) : height)};
}

tr_point tr_trace_summit(const tr_trace *curve, size_t top, double base)
{
    const double *x = curve->x, *y = curve->y;
    size_t first = top, last = top;
    while (first > 0 && y[first - 1] == y[top])
        first--;
    while (last + 1 < curve->count && y[last + 1] == y[top])
        last++;
    const double height = y[top] - base, level = base + SUMMIT_SHARE * height;
    /* A flat top goes on past a shallow notch. */
    const bool flat = last > first + 1;
    for (size_t i = last; flat && i < curve->count && y[i] > level && y[i] <= y[top]; i++)
        last = y[i] == y[top] ? i : last;
    const tr_point sample = {x[first] / 2 + x[last] / 2, y[top]};
    if (first == 0 || last + 1 == curve->count || flat)
        return sample;
    for (first--; first > 0 && y[first] > level && y[first - 1] > level && y[first - 1] <= y[top];)
        first--;
    for (last++; last + 1 < curve->count && y[last] > level && y[last + 1] > level &&
                 y[last + 1] <= y[top];)
        last++;
    const bool logs = fmin(y[first], y[last]) > base + 0.02 * height;
    const tr_point found = vertex(curve, first, last, base, logs);
    if (!(found.x > x[first] && found.x < x[last]))
        return sample;
    /* Only a narrow peak can hide its top between samples; on a broad one, a parabola overshoots.
     */
    return (tr_point){found.x, last - first > 6 ? fmin(found.y, y[top]) : found.y};
}
