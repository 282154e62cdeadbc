#include "numerics/peaks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define NOISE_NEIGHBOURS 24 /* on each side of a peak */

/* For each sample, the lowest value back to the nearest higher one. A stack makes that one pass. */
static void find_floors(const tr_trace *curve, bool backwards, size_t *stack, double *floors)
{
    size_t depth = 0;
    for (size_t step = 0; step < curve->count; step++) {
        const size_t i = backwards ? curve->count - 1 - step : step;
        floors[i] = curve->y[i];
        while (depth > 0 && curve->y[stack[depth - 1]] <= curve->y[i])
            floors[i] = fmin(floors[i], floors[stack[--depth]]);
        stack[depth++] = i;
    }
}

/* Walks from `top` to where the curve comes down to `level`, or as far as `limit`. */
static double descend(const tr_trace *curve, size_t top, double level, double limit)
{
    const double *x = curve->x, *y = curve->y;
    const bool left = limit < x[top];
    size_t i = top, inner = top;
    while (y[i] > level && (left ? x[i] > limit : x[i] < limit)) {
        inner = i;
        i = left ? i - 1 : i + 1;
    }
    const double at =
        y[i] < level ? x[i] + (x[inner] - x[i]) * (level - y[i]) / (y[inner] - y[i]) : x[i];
    return left ? fmax(at, limit) : fmin(at, limit);
}

/* Bright parts of a curve are noisier, and so are the rings that hold few pixels. */
static double reach_around(const tr_trace *curve, size_t top)
{
    double scratch[2 * NOISE_NEIGHBOURS + 1];
    const size_t first = top - TR_MIN(top, NOISE_NEIGHBOURS);
    const size_t end = TR_MIN(top + NOISE_NEIGHBOURS + 1, curve->count);
    return tr_trace_noise_reach(curve, tr_trace_noise(curve, first, end, scratch));
}

static size_t collect(const tr_trace *curve, const double *left_floors, const double *right_floors,
                      double least, bool above_noise, tr_peak *peaks)
{
    const double *y = curve->y;
    size_t count = 0;
    for (size_t first = 1, last; first + 1 < curve->count; first = last + 1) {
        for (last = first; last + 2 < curve->count && y[last + 1] == y[first];)
            last++;
        if (y[first - 1] >= y[first] || y[last + 1] >= y[first])
            continue;
        const size_t top = (first + last) / 2;
        const double prominence = y[top] - fmax(left_floors[top], right_floors[top]);
        if (prominence >= least && (!above_noise || prominence >= reach_around(curve, top)))
            peaks[count++] = (tr_peak){.top = top, .height = y[top], .prominence = prominence};
    }
    return count;
}

static double valley_between(const tr_trace *curve, size_t left, size_t right)
{
    size_t first = left, last = left;
    for (size_t i = left; i < right; i++) {
        first = curve->y[i] < curve->y[first] ? i : first;
        last = curve->y[i] == curve->y[first] ? i : last;
    }
    return curve->x[(first + last) / 2];
}

static void describe(const tr_trace *curve, tr_peak *peaks, size_t count)
{
    const double start = curve->x[0], end = curve->x[curve->count - 1];
    double before = start;
    for (tr_peak *peak = peaks; peak < peaks + count; peak++) {
        const double base = peak->height - peak->prominence;
        const double half = peak->height - peak->prominence / 2;
        peak->position = tr_trace_summit(curve, peak->top, base).x;
        peak->left = descend(curve, peak->top, half, start);
        peak->right = descend(curve, peak->top, half, end);
        const double width = peak->right - peak->left;
        const double after =
            peak + 1 < peaks + count ? valley_between(curve, peak->top, peak[1].top) : end;
        const double from = descend(curve, peak->top, base, fmax(before, peak->left - width));
        const double to = descend(curve, peak->top, base, fmin(after, peak->right + width));
        peak->area = tr_trace_area(curve, from, to, base);
        before = after;
    }
}

tr_peak *tr_find_peaks(const tr_trace *curve, double least, size_t *count, tr_error *error)
{
    const size_t samples = curve->count;
    double *floors = tr_alloc(2 * samples, sizeof *floors, error);
    size_t *stack = floors ? tr_alloc(samples, sizeof *stack, error) : NULL;
    tr_peak *peaks = stack ? tr_alloc(samples / 2, sizeof *peaks, error) : NULL;
    *count = 0;
    if (peaks && !tr_trace_why_blank(curve)) {
        const bool above_noise = isnan(least);
        if (above_noise)
            least = tr_trace_noise_reach(curve, tr_trace_noise(curve, 0, samples, floors));
        find_floors(curve, false, stack, floors);
        find_floors(curve, true, stack, floors + samples);
        *count = collect(curve, floors, floors + samples, least, above_noise, peaks);
        describe(curve, peaks, *count);
    }
    free(floors);
    free(stack);
    return peaks;
}
