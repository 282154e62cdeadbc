/* Between two tops the slope falls, rises and falls again. Any further fall in it, with a rise on
 * each side, is a place where the curve bulges upwards. */
#include "numerics/shoulders.h"

#include <math.h>

/* These are in FWHMs of the peak that a shoulder is on. */
#define SMOOTHING 0.22
#define FARTHEST 2.5
#define WIDEST 1.5

#define SIGNIFICANCE 7     /* times the sd of the slope */
#define LEAST_CLEARANCE 40 /* that peak's prominence over the noise */
#define MARGIN 0.05        /* of its prominence, from its top and from its base */
#define LEAST_BEND 0.05    /* of its prominence over its FWHM */

/* The difference between the means of `span` samples on each side of a place, which slides along.
 */
typedef struct {
    const double *y;
    size_t span;
    size_t at; /* the first sample on the right */
    double value;
} slope;

static slope slope_at(const double *y, size_t span, size_t at)
{
    slope found = {y, span, at, 0};
    for (size_t i = 0; i < span; i++)
        found.value += (y[at + i] - y[at - 1 - i]) / (double)(span * span);
    return found;
}

static slope next(slope here)
{
    const double *y = here.y + here.at++;
    here.value += (y[here.span] - *y + (*(y - here.span) - *y)) / (double)(here.span * here.span);
    return here;
}

static double fwhm(const tr_peak *peak)
{
    return peak ? peak->right - peak->left : INFINITY;
}

/* Where the slope is halfway down from `high` to `low`. */
static double middle(const tr_trace *curve, slope high, slope low)
{
    const double half = (high.value + low.value) / 2;
    slope after = next(high);
    for (; after.value > half && after.at < low.at; after = next(after))
        high = after;
    return curve->x[high.at] +
           curve->step * ((high.value - half) / (high.value - after.value) - 0.5);
}

static bool is_on(const tr_trace *curve, const tr_peak *peak, slope high, slope low,
                  double position)
{
    if (!peak)
        return false;
    const double width = fwhm(peak);
    const double depth = (peak->height - tr_trace_value(curve, position)) / peak->prominence;
    return fabs(position - peak->position) <= FARTHEST * width &&
           curve->x[low.at] - curve->x[high.at] <= WIDEST * width && depth >= MARGIN &&
           depth <= 1 - MARGIN &&
           (high.value - low.value) / curve->step >= LEAST_BEND * peak->prominence / width;
}

static bool has_gap(const tr_trace *curve, size_t first, size_t last)
{
    return curve->x[last] - curve->x[first] > ((double)(last - first) + 0.5) * curve->step;
}

/* The change of slope that neither noise nor rounding reaches. */
static double least_change(const tr_trace *curve, double noise, size_t span)
{
    const double count = (double)span;
    return fmax(SIGNIFICANCE * noise * sqrt(2 / count), curve->resolution) / count;
}

static bool is_clear(const tr_trace *curve, double noise, const tr_peak *peak, slope high,
                     slope low)
{
    noise = fmax(noise, tr_noise_around(curve, high.at));
    return peak->prominence >= LEAST_CLEARANCE * noise &&
           high.value - low.value >= least_change(curve, noise, high.span);
}

size_t tr_find_shoulders(const tr_trace *curve, double noise, const tr_peak *before,
                         const tr_peak *after, tr_shoulder shoulders[TR_MAX_SHOULDERS])
{
    const tr_peak *greater =
        !before || (after && after->prominence > before->prominence) ? after : before;
    const size_t span = (size_t)round(
        fmin(SMOOTHING * fwhm(greater), fmin(fwhm(before), fwhm(after)) / 2) / curve->step);
    if (span < 2 || 2 * span >= curve->count)
        return 0;
    const size_t first = TR_MAX(before ? before->top : 0, span);
    const size_t last = TR_MIN(after ? after->top : curve->count, curve->count - span);
    if (first >= last)
        return 0;
    const double least = least_change(curve, noise, span);
    slope here = slope_at(curve->y, span, first), extreme = here, high = {0};
    bool rising = false;
    size_t count = 0;
    while (here.at < last && count < TR_MAX_SHOULDERS) {
        here = next(here);
        const double onward = rising ? here.value - extreme.value : extreme.value - here.value;
        if (onward > 0)
            extreme = here;
        if (onward > -least)
            continue;
        if (rising) {
            high = extreme;
        } else if (high.y && !has_gap(curve, high.at - span, extreme.at + span - 1)) {
            const double position = middle(curve, high, extreme);
            const tr_peak *lesser = greater == before ? after : before;
            const tr_peak *peak = is_on(curve, greater, high, extreme, position) ? greater : lesser;
            if (is_on(curve, peak, high, extreme, position) &&
                is_clear(curve, noise, peak, high, extreme))
                shoulders[count++] = (tr_shoulder){position, fwhm(peak)};
        }
        rising = !rising;
        extreme = here;
    }
    return count;
}
