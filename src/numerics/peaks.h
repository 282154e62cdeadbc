/* The peaks of a curve, with the prominences and widths of SciPy's find_peaks and peak_widths,
 * except that of two equal tops the left one counts as the higher. */
#pragma once

#include "numerics/trace.h"

typedef struct {
    size_t top; /* its sample */
    double position, height, prominence;
    double left, right; /* where it crosses half its prominence */
    double area;
} tr_peak;

/* From left to right, for the caller to free. A `least` prominence of NaN asks for those that stand
 * clear of the noise around them. */
tr_peak *tr_find_peaks(const tr_trace *curve, double least, size_t *count, tr_error *error);

/* The sd of the noise on the samples near one. */
double tr_noise_around(const tr_trace *curve, size_t top);
