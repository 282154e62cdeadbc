/* A profile as plain numbers, and what every measurement of one needs. */
#pragma once

#include "model/shape.h"
#include "model/table.h"

/* Only the samples that have a value, so positions skip where the profile has a gap. */
typedef struct {
    size_t count;
    double *x, *y;
    double step;       /* between neighbouring samples, in pixels */
    double unit;       /* physical size of one pixel along the curve; NaN if it has none */
    double resolution; /* the least change that a value can show */
    double low, high;  /* of the values */
    size_t gaps;       /* samples that are missing between the first and the last */
    bool from_centre;  /* radial, and starting at radius 0 */
} tr_trace;

/* Copies a profile's means, negated if `flip`. `quantum` is the step between its pixels' values, or
 * 0. The unit is left NaN. Release the curve with tr_trace_clear(). */
bool tr_trace_from_profile(const tr_table *table, double quantum, bool flip, tr_trace *curve,
                           tr_error *error);
void tr_trace_clear(tr_trace *curve);

/* Why the curve has no features at all, or NULL. */
const char *tr_trace_why_blank(const tr_trace *curve);

/* How many samples lie before `x`. */
size_t tr_trace_count_before(const tr_trace *curve, double x);

/* The value at `x`, and the area from `from` up to `to` above `level`, with straight lines between
 * the samples. NaN outside the curve. */
double tr_trace_value(const tr_trace *curve, double x);
double tr_trace_area(const tr_trace *curve, double from, double to, double level);

/* One of the `count` + `gaps` evenly spaced samples that the curve has once its gaps are bridged.
 */
tr_point tr_trace_bridged(const tr_trace *curve, size_t index);

/* The sd of the noise on samples `first` up to `end`, which peaks and slopes hardly move. `scratch`
 * has room for that many numbers. */
double tr_trace_noise(const tr_trace *curve, size_t first, size_t end, double *scratch);

/* The prominence that such noise does not reach anywhere on the curve. */
double tr_trace_noise_reach(const tr_trace *curve, double noise);

/* The top of the peak at sample `top`, which stands on `base`, between the samples. */
tr_point tr_trace_summit(const tr_trace *curve, size_t top, double base);
