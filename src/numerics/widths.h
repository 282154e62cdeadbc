/* The width of a curve's main peak, and of its edge. Where the curve has none, every number is NaN
 * and `why_not` gives the reason. `scratch` has room for as many numbers as the curve has. */
#pragma once

#include "numerics/trace.h"

typedef struct {
    const char *why_not;
    double baseline, height; /* both as values of the curve */
    double left, right;      /* where it crosses halfway between them */
    double centroid;
    bool mirrored;    /* it is at the centre of rings, so left = −right, and it has no centroid */
    bool still_falls; /* the curve ends before it reaches a baseline */
    bool flat_top;
} tr_main_peak;

tr_main_peak tr_find_main_peak(const tr_trace *curve, double noise, double *scratch);

typedef struct {
    const char *why_not;
    double low, high;           /* the levels on either side */
    double at_10, at_50, at_90; /* where it has risen that many percent from low to high */
} tr_main_edge;

tr_main_edge tr_find_main_edge(const tr_trace *curve, double noise, double *scratch);
