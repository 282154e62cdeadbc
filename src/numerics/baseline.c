#include "numerics/baseline.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* In a band's widths: how far its foot is from its middle, which for a Gaussian is 4.7 σ, and how
 * far to each side the curve is averaged, so that one noisy sample cannot tilt the baseline. */
#define FOOT 2
#define AVERAGED 0.2
#define LONGEST_TAIL 3  /* widths, beyond that foot */
#define TAIL_BEND 0.003 /* of the band's prominence */

/* Bands that overlap, and the two ends of the line beneath them. */
typedef struct {
    const tr_trace *curve;
    double least_dip; /* below that line, to be more than noise */
    tr_band *bands;
    size_t count;
    tr_point feet[2];
} group;

static double line_at(tr_point from, tr_point to, double x)
{
    return to.x > from.x ? from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x) : from.y;
}

static tr_point sample(const tr_trace *curve, size_t index)
{
    return (tr_point){curve->x[index], curve->y[index]};
}

static tr_point ground_at(const tr_trace *curve, double x, double width)
{
    const double room = fmin(x - curve->x[0], curve->x[curve->count - 1] - x);
    const double half = curve->step * floor(fmin(AVERAGED * width, room) / curve->step);
    const double mean = tr_trace_area(curve, x - half, x + half, 0) / (2 * half);
    return (tr_point){x, isfinite(mean) ? mean : tr_trace_value(curve, x)};
}

/* Of the samples from one position to another, the one that is deepest beneath a line; of equally
 * deep ones, the middle. */
static double deepest(const tr_trace *curve, double from, double to, tr_point a, tr_point b)
{
    double first = (from + to) / 2, last = first, lowest = INFINITY;
    for (size_t i = tr_trace_count_before(curve, from); i < curve->count && curve->x[i] <= to;
         i++) {
        const double height = curve->y[i] - line_at(a, b, curve->x[i]);
        first = height < lowest ? curve->x[i] : first;
        lowest = fmin(lowest, height);
        last = height == lowest ? curve->x[i] : last;
    }
    return (first + last) / 2;
}

/* A real band has longer tails than a Gaussian. A foot moves out, as far as `limit`, while the
 * curve beyond it still bends as a tail does. */
static void follow_tail(group *own, size_t side, double limit)
{
    const tr_band *band = &own->bands[side ? own->count - 1 : 0];
    const double stride = (side ? 1 : -1) * own->curve->step * ceil(band->width / own->curve->step);
    const double least_bend = fmax(own->least_dip, TAIL_BEND * band->peak.prominence);
    tr_point *foot = &own->feet[side];
    for (int32_t i = 0; i < LONGEST_TAIL && (limit - foot->x) / stride >= 2; i++) {
        const tr_point near = ground_at(own->curve, foot->x + stride, band->width),
                       far = ground_at(own->curve, foot->x + 2 * stride, band->width);
        if (foot->y - 2 * near.y + far.y <= least_bend)
            break;
        *foot = near;
    }
}

/* A foot that has landed on rising ground, or on a peak that is not listed, moves in to the dip. */
static void settle_foot(group *own, size_t side)
{
    const tr_band *band = &own->bands[side ? own->count - 1 : 0];
    const double inner = band->peak.position + (side ? band->width : -band->width) / 2;
    const double outer = own->feet[side].x;
    if (side ? inner >= outer : inner <= outer)
        return;
    const double x =
        deepest(own->curve, fmin(inner, outer), fmax(inner, outer), own->feet[0], own->feet[1]);
    const tr_point dip = ground_at(own->curve, x, band->width);
    if (line_at(own->feet[0], own->feet[1], x) - dip.y > own->least_dip)
        own->feet[side] = dip;
}

/* Beside a band without a top there is no valley, but there is a hollow between the two. */
static tr_point border_after(const group *own, const tr_band *band)
{
    const bool valley = band[0].kind == TR_BAND_PEAK && band[1].kind == TR_BAND_PEAK;
    const double x = deepest(own->curve, band[0].peak.position, band[1].peak.position,
                             valley ? own->feet[0] : sample(own->curve, band[0].peak.top),
                             valley ? own->feet[1] : sample(own->curve, band[1].peak.top));
    return ground_at(own->curve, x, fmin(band[0].width, band[1].width));
}

/* The baseline is the lower convex hull of the feet and the borders. `hull` has room for them. */
static void measure_group(group *own, tr_point *hull)
{
    settle_foot(own, 0);
    settle_foot(own, 1);
    size_t corners = 1;
    tr_point point = hull[0] = own->feet[0];
    for (size_t i = 0; i < own->count; i++) {
        own->bands[i].start = point;
        own->bands[i].end = point =
            i + 1 < own->count ? border_after(own, &own->bands[i]) : own->feet[1];
        while (corners > 1 &&
               hull[corners - 1].y >= line_at(hull[corners - 2], point, hull[corners - 1].x))
            corners--;
        hull[corners++] = point;
    }
    size_t corner = 1;
    for (tr_band *band = own->bands; band < own->bands + own->count; band++) {
        while (corner + 1 < corners && hull[corner].x < band->end.x)
            corner++;
        band->start.y = line_at(hull[corner - 1], hull[corner], band->start.x);
        band->end.y = line_at(hull[corner - 1], hull[corner], band->end.x);
        band->area = tr_trace_area(own->curve, band->start.x, band->end.x,
                                   (band->start.y + band->end.y) / 2);
    }
}

/* The position of the first sample that is past a band's foot, on its left (-1) or right (1). */
static double foot_of(const tr_trace *curve, const tr_band *band, double side)
{
    const double x = band->peak.position + side * FOOT * band->width;
    const size_t after = tr_trace_count_before(curve, x);
    return curve->x[side < 0 ? after - (after > 0) : TR_MIN(after, curve->count - 1)];
}

bool tr_measure_bands(const tr_trace *curve, tr_bands *bands, tr_error *error)
{
    if (bands->count == 0)
        return true;
    double *scratch = tr_alloc(TR_MAX(curve->count, bands->count), sizeof *scratch, error);
    tr_point *hull = scratch ? tr_alloc(bands->count + 1, sizeof *hull, error) : NULL;
    if (!hull) {
        free(scratch);
        return false;
    }
    const double least_dip = 3 * tr_trace_noise(curve, 0, curve->count, scratch);
    /* A broad band may reach past several narrow ones. */
    double *starts = scratch, start = INFINITY, end = -INFINITY;
    for (size_t i = bands->count; i-- > 0;)
        starts[i] = start = fmin(start, foot_of(curve, &bands->items[i], -1));
    for (size_t first = 0, i = 0; i < bands->count; i++) {
        end = fmax(end, foot_of(curve, &bands->items[i], 1));
        if (i + 1 < bands->count && starts[i + 1] < end)
            continue;
        group own = {curve,
                     least_dip,
                     bands->items + first,
                     i + 1 - first,
                     {ground_at(curve, starts[first], bands->items[first].width),
                      ground_at(curve, end, bands->items[i].width)}};
        follow_tail(&own, 0, first > 0 ? bands->items[first - 1].end.x : curve->x[0]);
        follow_tail(&own, 1, i + 1 < bands->count ? starts[i + 1] : curve->x[curve->count - 1]);
        measure_group(&own, hull);
        first = i + 1;
    }
    free(scratch);
    free(hull);
    return true;
}
