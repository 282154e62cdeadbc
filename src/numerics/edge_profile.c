#include "numerics/edge_profile.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

double tr_edge_window(double distance, double flat, double reach)
{
    const double inner = fmin(flat, reach / 2), part = (fabs(distance) - inner) / (reach - inner);
    return part <= 0 ? 1 : part < 1 ? 0.5 + 0.5 * cos(M_PI * part) : 0;
}

/* The mean of the pixels between two distances. Their count is returned in `count`. */
static double level_between(const tr_edge_bin *bins, size_t bin_count, double from, double to,
                            double *count)
{
    double sum = *count = 0;
    for (size_t k = 0; k < bin_count; k++)
        if (bins[k].distance >= from && bins[k].distance < to) {
            sum += bins[k].value * bins[k].count;
            *count += bins[k].count;
        }
    return sum / *count;
}

/* How much higher the `width` after a distance is than the `width` before it. */
static double step_at(const tr_edge_bin *bins, size_t count, double distance, double width,
                      double noise, double *sd)
{
    double before, after;
    const double step = level_between(bins, count, distance, distance + width, &after) -
                        level_between(bins, count, distance - width, distance, &before);
    *sd = noise * sqrt(1 / before + 1 / after);
    return step;
}

/* Uneven light adds a slope to the sides, which passes for blur. It is looked for in their outer
 * halves, and only if the blur itself has ended by there. */
static double tilt(const tr_edge_bin *bins, size_t count, double noise, double rise)
{
    double change = 0, variance = 0, sd;
    const double ends[] = {bins[0].distance, bins[count - 1].distance};
    for (size_t i = 0; i < TR_COUNT(ends); i++)
        if (fabs(ends[i]) > 4 * rise) {
            change += 2 * step_at(bins, count, 0.75 * ends[i], fabs(ends[i]) / 4, noise, &sd);
            variance += 4 * sd * sd;
        }
    return fmax(fabs(change) - 3 * sqrt(variance), 0);
}

/* Blur only gets gentler away from the steepest place, so where the profile gets steeper again
 * there is another edge. Sharpening leaves a step the other way close by, which is part of the
 * blur. */
static double second_step(const tr_edge_bin *bins, size_t count, double noise, double rise,
                          double sign)
{
    const double width = fmax(3, rise / 6), stride = width / 2;
    const double first = bins[0].distance + width;
    const int32_t places = (int32_t)((bins[count - 1].distance - width - first) / stride) + 1;
    double sd, highest = 0, largest = 0;
    int32_t steepest = 0;
    for (int32_t i = 0; i < places; i++) {
        const double step = sign * step_at(bins, count, first + i * stride, width, noise, &sd);
        steepest = step > highest ? i : steepest;
        highest = fmax(highest, step);
    }
    for (int32_t way = -1; way <= 1; way += 2) {
        double gentlest = highest;
        for (int32_t i = steepest + way; i >= 0 && i < places; i += way) {
            const double step = sign * step_at(bins, count, first + i * stride, width, noise, &sd);
            const bool is_halo = step < 0 && abs(i - steepest) * stride < 3 * width + 2 * rise;
            gentlest = is_halo ? -step : fmin(gentlest, fabs(step));
            largest = fmax(largest, fabs(step) - gentlest - 5 * sd);
        }
    }
    return largest;
}

/* The most that one pixel, such as a hot one, adds to the area under the windowed profile. */
static double outlier(const tr_edge_bin *bins, size_t count, double noise, double flat)
{
    double largest = 0;
    for (size_t k = 1; k + 1 < count; k++) {
        const tr_edge_bin *own = &bins[k];
        const double usual = fabs(own[1].value - own[-1].value) + 5 * noise;
        const double excess = fmax(own->highest - own->value, own->value - own->lowest) - usual;
        const double reach = own->distance < 0 ? -bins[0].distance : bins[count - 1].distance;
        const double width = (own[1].distance - own[-1].distance) / 2;
        largest =
            fmax(largest, excess / own->count * width * tr_edge_window(own->distance, flat, reach));
    }
    return largest;
}

tr_edge_flaws tr_find_edge_flaws(const tr_edge_bin *bins, size_t count, double noise, double rise)
{
    double sd;
    const double height = step_at(bins, count, 0, 4 * (rise + 1), noise, &sd);
    return (tr_edge_flaws){
        .tilt = tilt(bins, count, noise, rise) / fabs(height),
        .second_step = second_step(bins, count, noise, rise, copysign(1, height)) / fabs(height),
        .outlier =
            2 * M_PI * outlier(bins, count, noise, TR_EDGE_FLAT_RISES * rise) / fabs(height)};
}
