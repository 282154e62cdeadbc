#include "numerics/widths.h"

#include "numerics/order.h"

#include <math.h>

enum {
    ROUNDS = 3, /* levels and widths depend on each other, and settle at once */
    END_SHARE = 25,
};

/* Where the curve meets `level` between samples i and i + 1, on the cubic through the four nearest.
 * A straight line would widen an edge of σ = 2 by 2 %. */
static double meet(const tr_trace *curve, size_t i, double level)
{
    const double *x = curve->x, *y = curve->y;
    const bool inside = i > 0 && i + 2 < curve->count;
    const size_t first = inside ? i - 1 : i, last = inside ? i + 2 : i + 1;
    double near = x[i], far = x[i + 1];
    for (uint32_t halving = 0; halving < 52 && y[i] != level; halving++) {
        const double middle = near / 2 + far / 2;
        double above = 0;
        for (size_t j = first; j <= last; j++) {
            double term = y[j] - level;
            for (size_t k = first; k <= last; k++)
                term *= k == j ? 1 : (middle - x[k]) / (x[j] - x[k]);
            above += term;
        }
        *((above > 0) == (y[i] > level) ? &near : &far) = middle;
    }
    return near;
}

/* Walks from sample `start` to where the curve passes `level`; NaN if it never does. Noise makes it
 * pass several times, and the first would be early, so this is midway between that and the last. */
static double cross(const tr_trace *curve, size_t start, bool leftwards, double level, double noise)
{
    const double side = curve->y[start] > level ? 1 : -1;
    double first = NAN, last = NAN;
    for (size_t i = start; leftwards ? i > 0 : i + 1 < curve->count;) {
        const size_t next = leftwards ? i - 1 : i + 1;
        const double here = side * (curve->y[i] - level), there = side * (curve->y[next] - level);
        if (here >= 0 && there < 0) {
            last = meet(curve, TR_MIN(i, next), level);
            first = isnan(first) ? last : first;
        }
        if (there < -3 * noise)
            break;
        i = next;
    }
    return first / 2 + last / 2;
}

/* The median of the samples that lie before `left` or after `right`; NaN if there are none. */
static double level_outside(const tr_trace *curve, double left, double right, double *scratch)
{
    size_t count = 0;
    for (size_t i = 0; i < curve->count; i++)
        if (curve->x[i] < left || curve->x[i] > right)
            scratch[count++] = curve->y[i];
    return tr_median(scratch, count);
}

/* The level of the outermost stretch of samples at one end, or of one further in. */
static double end_level(const tr_trace *curve, bool left, size_t stretch, double *scratch)
{
    const size_t count = TR_MAX(curve->count / END_SHARE, 1);
    for (size_t i = 0, at = stretch * count; i < count; i++, at++)
        scratch[i] = curve->y[left ? at : curve->count - 1 - at];
    return tr_median(scratch, count);
}

/* Over all that stands clear of the baseline, and a width more. Negative weights are kept. */
static double centroid(const tr_trace *curve, const tr_main_peak *peak, double noise)
{
    const double least = peak->baseline + tr_trace_noise_reach(curve, noise) / 2;
    double from = peak->left, to = peak->right, weight = 0, moment = 0;
    for (size_t i = 0; i < curve->count; i++)
        if (curve->y[i] > least) {
            from = fmin(from, curve->x[i]);
            to = fmax(to, curve->x[i]);
        }
    const double width = peak->right - peak->left;
    for (size_t i = 0; i < curve->count + curve->gaps; i++) {
        const tr_point sample = tr_trace_bridged(curve, i);
        if (sample.x >= from - width && sample.x <= to + width) {
            weight += sample.y - peak->baseline;
            moment += (sample.y - peak->baseline) * (sample.x - from);
        }
    }
    const double at = from + moment / weight;
    return weight > 0 && at >= from && at <= to ? at : NAN;
}

static tr_main_peak no_peak(const char *why)
{
    return (tr_main_peak){why, NAN, NAN, NAN, NAN, NAN, false, false, false};
}

static const char *cross_half(const tr_trace *curve, size_t top, double noise, tr_main_peak *peak)
{
    peak->height = tr_trace_summit(curve, top, peak->baseline).y;
    const double rise = peak->height - peak->baseline, half = peak->baseline + rise / 2;
    if (!(rise > 0.75 * tr_trace_noise_reach(curve, noise)) || curve->y[top] <= half)
        return "nothing stands out of the noise";
    peak->left = cross(curve, top, true, half, noise);
    peak->right = cross(curve, top, false, half, noise);
    peak->mirrored = curve->from_centre && isnan(peak->left);
    if (peak->mirrored)
        peak->left = -peak->right;
    return isnan(peak->right - peak->left) ? "the profile does not fall to half on both sides"
                                           : NULL;
}

tr_main_peak tr_find_main_peak(const tr_trace *curve, double noise, double *scratch)
{
    if (tr_trace_why_blank(curve))
        return no_peak(tr_trace_why_blank(curve));
    size_t top = 0;
    while (curve->y[top] != curve->high)
        top++;
    const bool left = end_level(curve, true, 0, scratch) < end_level(curve, false, 0, scratch);
    const double end = end_level(curve, left, 0, scratch);
    tr_main_peak peak = {.baseline = end};
    const char *why = cross_half(curve, top, noise, &peak);
    double far = NAN;
    for (uint32_t round = 0; !why && round < ROUNDS; round++) {
        const double margin = 1.5 * (peak.right - peak.left);
        far = level_outside(curve, peak.left - margin, peak.right + margin, scratch);
        peak.baseline = isnan(far) ? end : far;
        why = cross_half(curve, top, noise, &peak);
    }
    if (why)
        return no_peak(why);
    peak.still_falls = isnan(far) && end_level(curve, left, 1, scratch) - end >
                                         0.005 * (peak.height - end) + 2 * noise;
    peak.flat_top = top + 2 < curve->count && curve->y[top + 1] == curve->high &&
                    curve->y[top + 2] == curve->high &&
                    curve->high - peak.baseline > 1000 * curve->resolution;
    peak.centroid = peak.mirrored ? NAN : centroid(curve, &peak, noise);
    return peak;
}

static tr_main_edge no_edge(const char *why)
{
    return (tr_main_edge){why, NAN, NAN, NAN, NAN, NAN};
}

static const char *cross_step(const tr_trace *curve, bool rising, double noise, tr_main_edge *edge)
{
    const double rise = edge->high - edge->low, half = edge->low + rise / 2;
    if (!(rise > tr_trace_noise_reach(curve, noise)) || rise < (curve->high - curve->low) / 2)
        return "the profile has no step from one level to another";
    const size_t low_end = rising ? 0 : curve->count - 1, high_end = curve->count - 1 - low_end;
    const double upwards = cross(curve, low_end, !rising, half, noise);
    const double downwards = cross(curve, high_end, rising, half, noise);
    edge->at_50 = upwards / 2 + downwards / 2;
    const size_t middle = TR_MIN(tr_trace_count_before(curve, edge->at_50), curve->count - 1);
    const size_t before = middle - (middle > 0);
    edge->at_10 = cross(curve, rising ? middle : before, rising, half - 0.4 * rise, noise);
    edge->at_90 = cross(curve, rising ? before : middle, !rising, half + 0.4 * rise, noise);
    const double width = (edge->at_90 - edge->at_10) * (rising ? 1 : -1);
    if (fabs(upwards - downwards) > fmax(width / 4, curve->step))
        return "the profile has more than one edge";
    if (!(fmin(edge->at_10, edge->at_90) - width / 2 >= curve->x[0] &&
          fmax(edge->at_10, edge->at_90) + width / 2 <= curve->x[curve->count - 1] && width > 0))
        return "the profile does not level off on both sides of its edge";
    return NULL;
}

tr_main_edge tr_find_main_edge(const tr_trace *curve, double noise, double *scratch)
{
    if (tr_trace_why_blank(curve))
        return no_edge(tr_trace_why_blank(curve));
    double left = end_level(curve, true, 0, scratch), right = end_level(curve, false, 0, scratch);
    const bool rising = left < right;
    tr_main_edge edge = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        edge.low = rising ? left : right;
        edge.high = rising ? right : left;
        const char *why = cross_step(curve, rising, noise, &edge);
        if (why)
            return no_edge(why);
        const double reach = 1.5 * fabs(edge.at_90 - edge.at_10);
        const double before = level_outside(curve, edge.at_50 - reach, INFINITY, scratch);
        const double after = level_outside(curve, -INFINITY, edge.at_50 + reach, scratch);
        left = isnan(before) ? left : before;
        right = isnan(after) ? right : after;
    }
    return edge;
}
