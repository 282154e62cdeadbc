/* A shoulder is a lesser peak on the flank of another, so close that it has no top of its own. */
#pragma once

#include "numerics/peaks.h"

#define TR_MAX_SHOULDERS 8 /* between two peaks */

typedef struct {
    double position;
    double width; /* the FWHM of the peak that it is on */
} tr_shoulder;

/* Finds those between two neighbouring peaks, from left to right, and returns their count. One of
 * the peaks may be NULL, for the curve's end. `noise` is the sd of the whole curve's. */
size_t tr_find_shoulders(const tr_trace *curve, double noise, const tr_peak *before,
                         const tr_peak *after, tr_shoulder shoulders[TR_MAX_SHOULDERS]);
