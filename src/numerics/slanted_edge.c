#include "numerics/slanted_edge.h"

#include "base/memory.h"
#include "numerics/order.h"

#include <math.h>
#include <stdlib.h>

#define BINS_PER_PIXEL 4
#define LEAST_SIDE 12      /* pixels, along the edge and across it */
#define LEAST_ROOM 4       /* pixels, on each side of the edge */
#define MOST_REACH 512     /* pixels; light that spreads farther is flare, and not blur */
#define LEAST_CONTRAST 5.0 /* the edge's height, in the noise's sd */
#define STRETCHES 8        /* of the edge, over which its wandering is judged */

typedef struct {
    double place, slope;
} straight;

static double place_on(straight line, const tr_edge_lines *lines, uint32_t index)
{
    return line.place + line.slope * (index - (lines->count - 1) / 2.0);
}

/* The centroid of one line's differences within `reach` of `near`, and their sum. With an infinite
 * reach they all count. Otherwise it is narrowed to where the line has values on both sides, since
 * a window that is cut on one side would pull the centroid. */
static double centroid(const tr_edge_lines *lines, uint32_t index, double near, double reach,
                       double *height)
{
    uint32_t first = (uint32_t)fmin(fmax(near - reach, 0), lines->length);
    uint32_t end = (uint32_t)fmin(fmax(near + reach + 1, 0), lines->length);
    while (first < end && !isfinite(lines->read(lines->context, index, first)))
        first++;
    while (first < end && !isfinite(lines->read(lines->context, index, end - 1)))
        end--;
    reach = isinf(reach) ? lines->length : fmax(fmin(near - first, end - 1.0 - near), 1);
    double moment = 0, last = NAN, last_place = 0;
    *height = 0;
    for (uint32_t place = first; place < end; place++) {
        const double value = lines->read(lines->context, index, place);
        if (!isfinite(value))
            continue;
        if (isfinite(last)) {
            const double middle = (place + last_place) / 2;
            const double weight = (value - last) * tr_edge_window(middle - near, INFINITY, reach);
            *height += weight;
            moment += weight * middle;
        }
        last = value;
        last_place = place;
    }
    return moment / *height;
}

/* Where each line crosses the edge. It is NaN for a line that sees under half of the usual step,
 * as when the region's outline or a mask cuts it short. */
static void find_crossings(const tr_edge_lines *lines, straight near, double reach, double *places,
                           double *heights, double *scratch)
{
    size_t seen = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        places[i] = centroid(lines, i, place_on(near, lines, i), reach, &heights[i]);
        if (heights[i] != 0)
            scratch[seen++] = heights[i];
    }
    const double usual = tr_median(scratch, seen);
    for (uint32_t i = 0; i < lines->count; i++)
        if (!(heights[i] / usual > 0.5))
            places[i] = NAN;
}

/* By least squares. Both numbers are NaN if too few lines cross the edge. */
static straight fit(const tr_edge_lines *lines, const double *places)
{
    double n = 0, t = 0, p = 0, tt = 0, tp = 0;
    for (uint32_t i = 0; i < lines->count; i++)
        if (isfinite(places[i])) {
            const double from_middle = i - (lines->count - 1) / 2.0;
            n++;
            t += from_middle;
            p += places[i];
            tt += from_middle * from_middle;
            tp += from_middle * places[i];
        }
    const double slope = n >= LEAST_SIDE / 2.0 ? (n * tp - t * p) / (n * tt - t * t) : NAN;
    return (straight){(p - slope * t) / n, slope};
}

/* The sd of the stretches' mean distances from the line, less their share of the lines' scatter. */
static double wander(const tr_edge_lines *lines, straight line, const double *places)
{
    double count[STRETCHES] = {0}, sum[STRETCHES] = {0}, n = 0, total = 0, between = 0;
    for (uint32_t i = 0; i < lines->count; i++)
        if (isfinite(places[i])) {
            const size_t stretch = (size_t)i * STRETCHES / lines->count;
            const double off = places[i] - place_on(line, lines, i);
            count[stretch]++;
            sum[stretch] += off;
            n++;
            total += off * off;
        }
    for (size_t k = 0; k < STRETCHES; k++)
        between += count[k] > 0 ? sum[k] * sum[k] / count[k] : 0;
    const double scatter = (total - between) / fmax(n - STRETCHES, 1);
    return sqrt(fmax(between - 3 * STRETCHES * scatter, 0) / n);
}

/* Sorts the pixels of the lines that cross the edge by their distance from it, along the lines. */
static void fill_bins(const tr_edge_lines *lines, straight line, const double *places,
                      uint32_t reach, tr_edge_bin *bins)
{
    for (uint32_t i = 0; i < lines->count; i++) {
        const double crossing = place_on(line, lines, i);
        for (uint32_t place = (uint32_t)fmin(fmax(crossing - reach, 0), lines->length);
             isfinite(places[i]) && place < lines->length && place - crossing < reach; place++) {
            const double value = lines->read(lines->context, i, place), distance = place - crossing;
            const double index = floor((distance + reach) * BINS_PER_PIXEL);
            if (!isfinite(value) || index < 0 || index >= 2.0 * reach * BINS_PER_PIXEL)
                continue;
            tr_edge_bin *into = &bins[(size_t)index];
            into->lowest = into->count > 0 ? fmin(into->lowest, value) : value;
            into->highest = into->count > 0 ? fmax(into->highest, value) : value;
            into->count++;
            into->distance += distance;
            into->value += value;
        }
    }
}

static double count_in_two_pixels(const tr_edge_bin *bins, size_t first)
{
    double count = 0;
    for (size_t k = 0; k < (size_t)2 * BINS_PER_PIXEL; k++)
        count += bins[first + k].count;
    return count;
}

/* Keeps the bins that have pixels, out to where fewer than half of the lines still have any, and
 * makes means of their sums. Returns how many those are. */
static size_t keep_full_bins(tr_edge_bin *bins, size_t count)
{
    const size_t stride = (size_t)2 * BINS_PER_PIXEL;
    size_t first = count / 2 - stride / 2, end = first + stride, kept = 0;
    const double enough = count_in_two_pixels(bins, first) / 2;
    while (first >= stride && count_in_two_pixels(bins, first - stride) > enough)
        first -= stride;
    while (end + stride <= count && count_in_two_pixels(bins, end) > enough)
        end += stride;
    for (size_t k = first; k < end; k++)
        if (bins[k].count > 0)
            bins[kept++] =
                (tr_edge_bin){bins[k].count, bins[k].distance / bins[k].count,
                              bins[k].value / bins[k].count, bins[k].lowest, bins[k].highest};
    return kept;
}

/* The sd of one pixel, from the differences between neighbouring bins, most of which are flat. */
static double pixel_noise(const tr_edge_bin *bins, size_t count, double *scratch)
{
    for (size_t k = 0; k + 1 < count; k++)
        scratch[k] = fabs(bins[k + 1].value - bins[k].value) /
                     sqrt(1 / bins[k].count + 1 / bins[k + 1].count);
    return TR_SD_PER_MEDIAN_DEVIATION * tr_median(scratch, count - 1);
}

/* Where the profile passes a level, nearest to the edge's own line. */
static double distance_at(const tr_edge *edge, double level)
{
    double reached = 0, nearest = INFINITY;
    for (size_t k = 0; k < edge->step_count; k++) {
        const tr_edge_step *step = &edge->steps[k];
        const double part = (level - reached) / step->rise;
        const double at = step->at + (part - 0.5) * step->width;
        if (part >= 0 && part <= 1 && fabs(at) < fabs(nearest))
            nearest = at;
        reached += step->rise;
    }
    return nearest;
}

/* Fills in the steps and all that follows from them. Each bin stands at its pixels' own mean
 * distance, which keeps slopes such as 1 in 3, whose pixels bunch up, as good as any other. */
static void make_steps(const tr_edge_lines *lines, const tr_edge_bin *bins, size_t count,
                       double noise, double flat, tr_edge *edge)
{
    const double across = 1 / hypot(1, edge->slope);
    const double before = -bins[0].distance, after = bins[count - 1].distance;
    double height = 0, variance = 0;
    edge->step_count = count - 1;
    for (size_t k = 0; k < edge->step_count; k++) {
        const double middle = (bins[k].distance + bins[k + 1].distance) / 2;
        const double weight = tr_edge_window(middle, flat, middle < 0 ? before : after);
        const double width = (bins[k + 1].distance - bins[k].distance) * across;
        edge->steps[k] =
            (tr_edge_step){middle * across, width, (bins[k + 1].value - bins[k].value) * weight};
        height += edge->steps[k].rise;
        variance += weight * weight * width * width / bins[k].count;
    }
    for (size_t k = 0; k < edge->step_count; k++)
        edge->steps[k].rise /= height;
    edge->room = fmin(before, after) * across;
    edge->rise_10_90 = distance_at(edge, 0.9) - distance_at(edge, 0.1);
    edge->noise = 2 * M_PI * noise / fabs(height) * sqrt(variance / 2);
    edge->levels = fabs(height) / lines->quantum;
    if (!(fabs(height) > LEAST_CONTRAST * fmax(noise, lines->quantum)) || !(edge->rise_10_90 > 0))
        edge->outcome = TR_EDGE_TOO_FAINT;
}

/* A line that lacks pixels on the rise finds the edge in the middle of their gap, wherever it is.
 * Many such lines turn the fitted line, and that blurs the profile. */
static double missing_share(const tr_edge_lines *lines, straight line, const double *places,
                            double rise)
{
    const double width = lines->pitch * ceil(rise / lines->pitch);
    double wanted = 0, seen = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        const double first = ceil(place_on(line, lines, i) - width / 2);
        if (!isfinite(places[i]) || first < 0 || first + width > lines->length)
            continue;
        wanted += width / lines->pitch;
        for (uint32_t place = (uint32_t)first; place < first + width; place++)
            seen += isfinite(lines->read(lines->context, i, place)) != 0;
    }
    return 1 - seen / wanted;
}

/* From the first line that crosses the edge to the last. The fit has found some that do. */
static double crossed_length(const tr_edge_lines *lines, const double *places)
{
    uint32_t first = 0, end = lines->count;
    while (!isfinite(places[first]))
        first++;
    while (!isfinite(places[end - 1]))
        end--;
    return end - first;
}

/* The lines must meet the edge at every phase, so it must move by a whole period at least, both
 * from the pixels' axis and from their diagonal. */
static tr_edge_outcome judge_angle(const tr_edge_lines *lines, double slope, double length)
{
    const double degrees = atan(fabs(slope)) * 180 / M_PI;
    if (degrees < 1 || length * fabs(slope) < lines->period)
        return TR_EDGE_NEAR_0;
    if (fabs(degrees - 45) < 1 || length * fabs(fabs(slope) - 1) < lines->pitch)
        return TR_EDGE_NEAR_45;
    return TR_EDGE_FOUND;
}

/* Whether half of the rise passes without a pixel, as for a mosaic's red at a slope of 1 in 2. Or
 * the rise fits between two pixels of a line: each crossing is then off by an amount that depends
 * on its phase, and the fit needs several periods to average that out. */
static bool is_undersampled(const tr_edge_lines *lines, const tr_edge *edge, double length)
{
    const double rise = edge->rise_10_90;
    for (const tr_edge_step *step = edge->steps; step < edge->steps + edge->step_count; step++)
        if (fabs(step->at) <= (rise + step->width) / 2 && step->width > fmax(rise, 1) / 2)
            return true;
    return rise < 0.9 * lines->period && length * fabs(edge->slope) < 3 * lines->period;
}

/* The first round sees whole lines, and each later one looks only near the last one's result. */
static straight locate(const tr_edge_lines *lines, double *places, double *heights, double *scratch)
{
    static const double reaches[] = {INFINITY, MOST_REACH, 64, 64};
    straight line = {(lines->length - 1) / 2.0, 0};
    for (size_t round = 0; round < TR_COUNT(reaches) && isfinite(line.place); round++) {
        find_crossings(lines, line, reaches[round], places, heights, scratch);
        line = fit(lines, places);
    }
    return line;
}

static bool measure(const tr_edge_lines *lines, double *places, tr_edge_bin *bins, uint32_t reach,
                    tr_edge *edge, tr_error *error)
{
    double *heights = places + lines->count, *scratch = heights + lines->count;
    const straight line = locate(lines, places, heights, scratch);
    if (!tr_progress_check(lines->progress, error))
        return false;
    edge->outcome = TR_EDGE_TOO_FAINT;
    if (!(line.place > 0 && line.place < lines->length - 1))
        return true;
    edge->place = line.place;
    edge->slope = line.slope;
    fill_bins(lines, line, places, reach, bins);
    const size_t count = keep_full_bins(bins, (size_t)2 * reach * BINS_PER_PIXEL);
    edge->outcome = TR_EDGE_TOO_SMALL;
    if (count < 2 || fmin(-bins[0].distance, bins[count - 1].distance) < LEAST_ROOM)
        return true;
    if (!(edge->steps = tr_alloc(count, sizeof *edge->steps, error)))
        return false;
    edge->outcome = TR_EDGE_FOUND;
    const double noise = pixel_noise(bins, count, scratch);
    /* The first round finds the blur's width, and so how much of the window to keep flat. */
    make_steps(lines, bins, count, noise, INFINITY, edge);
    make_steps(lines, bins, count, noise, TR_EDGE_FLAT_RISES * edge->rise_10_90, edge);
    if (edge->outcome != TR_EDGE_FOUND)
        return true;
    const double rise = edge->rise_10_90, length = crossed_length(lines, places);
    edge->flaws = tr_find_edge_flaws(bins, count, noise, rise);
    edge->wander = wander(lines, line, places) / hypot(1, line.slope);
    edge->is_undersampled = is_undersampled(lines, edge, length);
    edge->missing = missing_share(lines, line, places, rise);
    /* An edge that wanders this much owes most of its seeming width to that. */
    edge->outcome =
        edge->wander > 0.3 * rise ? TR_EDGE_NOT_STRAIGHT : judge_angle(lines, line.slope, length);
    return true;
}

bool tr_measure_edge(const tr_edge_lines *lines, tr_edge *edge, tr_error *error)
{
    *edge = (tr_edge){.outcome = TR_EDGE_TOO_SMALL};
    if (lines->count < LEAST_SIDE || lines->length < LEAST_SIDE)
        return true;
    const uint32_t reach = TR_MIN(lines->length, MOST_REACH);
    const uint64_t bin_count = (uint64_t)2 * reach * BINS_PER_PIXEL;
    double *numbers = tr_alloc((uint64_t)3 * lines->count + bin_count, sizeof *numbers, error);
    tr_edge_bin *bins = numbers ? tr_alloc(bin_count, sizeof *bins, error) : NULL;
    const bool done = bins && measure(lines, numbers, bins, reach, edge, error);
    free(bins);
    free(numbers);
    return done;
}

double tr_edge_mtf(const tr_edge *edge, double frequency)
{
    double real = 0, imaginary = 0;
    for (size_t k = 0; k < edge->step_count; k++) {
        const tr_edge_step *step = &edge->steps[k];
        /* A difference over a step's width blurs by a sinc, which is undone here. Only steps over
         * missing pixels are so wide that it would amplify noise without bound. */
        const double phase = fmin(M_PI * frequency * step->width, M_PI / 2);
        const double rise = phase > 0 ? step->rise * phase / sin(phase) : step->rise;
        real += rise * cos(2 * M_PI * frequency * step->at);
        imaginary += rise * sin(2 * M_PI * frequency * step->at);
    }
    return hypot(real, imaginary);
}

double tr_edge_frequency_at(const tr_edge *edge, double level)
{
    const double stride = fmin(0.005, 0.02 / edge->rise_10_90);
    for (uint32_t i = 1; i * stride <= TR_EDGE_HIGHEST_FREQUENCY; i++) {
        if (tr_edge_mtf(edge, i * stride) > level)
            continue;
        double low = (i - 1) * stride, high = i * stride;
        for (uint32_t halving = 0; halving < 24; halving++)
            *(tr_edge_mtf(edge, (low + high) / 2) > level ? &low : &high) = (low + high) / 2;
        return (low + high) / 2;
    }
    return NAN;
}
