#include "numerics/peaks.h"

#include "base/memory.h"
#include "numerics/pattern.h"

#include <math.h>
#include <stdlib.h>

#define NOISE_NEIGHBOURS 24 /* on each side of a peak */
#define CREST_SHARE 0.05    /* of a peak's prominence, below its top */
#define WIDEST_CREST 24     /* samples */

typedef struct {
    double *left_floors, *right_floors;
    double least;           /* prominence */
    double *pattern_noises; /* NULL if the noise is not to be considered */
} criteria;

/* For each sample, the lowest value back to the nearest higher one. A stack makes that one pass.
 * Of two equal samples the left one counts as higher, or every tied top of a hump would have the
 * whole hump's prominence. */
static void find_floors(const tr_trace *curve, bool backwards, size_t *stack, double *floors)
{
    size_t depth = 0;
    for (size_t step = 0; step < curve->count; step++) {
        const size_t i = backwards ? curve->count - 1 - step : step;
        floors[i] = curve->y[i];
        while (depth > 0 && (backwards ? curve->y[stack[depth - 1]] <= curve->y[i]
                                       : curve->y[stack[depth - 1]] < curve->y[i]))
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
double tr_noise_around(const tr_trace *curve, size_t top)
{
    double scratch[2 * NOISE_NEIGHBOURS + 1];
    const size_t first = top - TR_MIN(top, NOISE_NEIGHBOURS);
    const size_t end = TR_MIN(top + NOISE_NEIGHBOURS + 1, curve->count);
    return tr_trace_noise(curve, first, end, scratch);
}

static bool stands_out(const tr_trace *curve, const criteria *wanted, size_t top, double prominence)
{
    if (!wanted->pattern_noises)
        return prominence >= wanted->least;
    return prominence >= tr_trace_noise_reach(curve, wanted->pattern_noises[top]) ||
           (prominence >= wanted->least &&
            prominence >= tr_trace_noise_reach(curve, tr_noise_around(curve, top)));
}

static size_t collect(const tr_trace *curve, const criteria *wanted, tr_peak *peaks)
{
    const double *y = curve->y;
    size_t count = 0;
    for (size_t first = 1, last; first + 1 < curve->count; first = last + 1) {
        for (last = first; last + 2 < curve->count && y[last + 1] == y[first];)
            last++;
        if (y[first - 1] >= y[first] || y[last + 1] >= y[first])
            continue;
        const size_t top = (first + last) / 2;
        const double prominence =
            y[top] - fmax(wanted->left_floors[first], wanted->right_floors[last]);
        if (stands_out(curve, wanted, top, prominence))
            peaks[count++] = (tr_peak){.top = top, .height = y[top], .prominence = prominence};
    }
    return count;
}

/* A short crest has too few samples to show its own noise, which may be far above that of the
 * ground around it. So the lesser tops on it are dropped. Returns how many peaks remain. */
static size_t merge_crests(const tr_trace *curve, tr_peak *peaks, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const tr_peak peak = peaks[i];
        const double level = peak.height - CREST_SHARE * peak.prominence;
        size_t first = peak.top, last = peak.top;
        while (last - first <= WIDEST_CREST && curve->y[first] > level)
            first--;
        while (last - first <= WIDEST_CREST && curve->y[last] > level)
            last++;
        if (last - first <= WIDEST_CREST) {
            while (kept > 0 && peaks[kept - 1].top > first)
                kept--;
            while (i + 1 < count && peaks[i + 1].top < last)
                i++;
        }
        peaks[kept++] = peak;
    }
    return kept;
}

static size_t valley_between(const tr_trace *curve, size_t left, size_t right)
{
    size_t first = left, last = left;
    for (size_t i = left; i < right; i++) {
        first = curve->y[i] < curve->y[first] ? i : first;
        last = curve->y[i] == curve->y[first] ? i : last;
    }
    return (first + last) / 2;
}

static void describe(const tr_trace *curve, tr_peak *peaks, size_t count)
{
    const double start = curve->x[0], end = curve->x[curve->count - 1];
    size_t before = 0;
    for (tr_peak *peak = peaks; peak < peaks + count; peak++) {
        const double base = peak->height - peak->prominence;
        const double half = peak->height - peak->prominence / 2;
        const size_t after = peak + 1 < peaks + count
                                 ? valley_between(curve, peak->top, peak[1].top)
                                 : curve->count - 1;
        /* Only the samples between its own valleys place a peak, however far its base reaches. */
        const tr_trace own = {
            .count = after - before + 1, .x = curve->x + before, .y = curve->y + before};
        peak->position = tr_trace_summit(&own, peak->top - before, base).x;
        peak->left = descend(curve, peak->top, half, start);
        peak->right = descend(curve, peak->top, half, end);
        const double width = peak->right - peak->left;
        const double from =
            descend(curve, peak->top, base, fmax(curve->x[before], peak->left - width));
        const double to =
            descend(curve, peak->top, base, fmin(curve->x[after], peak->right + width));
        peak->area = tr_trace_area(curve, from, to, base);
        before = after;
    }
}

tr_peak *tr_find_peaks(const tr_trace *curve, double least, size_t *count, tr_error *error)
{
    const size_t samples = curve->count;
    double *floors = tr_alloc(3 * samples, sizeof *floors, error);
    size_t *stack = floors ? tr_alloc(samples, sizeof *stack, error) : NULL;
    tr_peak *peaks = stack ? tr_alloc(samples / 2, sizeof *peaks, error) : NULL;
    *count = 0;
    if (peaks && !tr_trace_why_blank(curve)) {
        criteria wanted = {floors, floors + samples, least, NULL};
        if (isnan(least)) {
            wanted.pattern_noises = floors + 2 * samples;
            tr_noise_beneath_patterns(curve, wanted.pattern_noises);
            wanted.least = tr_trace_noise_reach(
                curve, tr_noise_without_patterns(curve, wanted.pattern_noises, floors));
        }
        find_floors(curve, false, stack, wanted.left_floors);
        find_floors(curve, true, stack, wanted.right_floors);
        *count = collect(curve, &wanted, peaks);
        if (isnan(least))
            *count = merge_crests(curve, peaks, *count);
        describe(curve, peaks, *count);
    }
    free(floors);
    free(stack);
    return peaks;
}
