/* Sums over the frames for each pixel of a region, in reading order. */
#pragma once

#include "operations/run.h"

/* Starts as {0}. With the spread, the sums are of each value less the pixel's first. That keeps
 * whole numbers exact, and keeps the digits of a small spread on a large level. */
typedef struct {
    uint32_t frames;
    uint32_t *counts; /* of the frames in which the pixel has a value */
    double *sums;
    double *firsts, *squares; /* NULL without the spread */
} tr_pixel_sums;

/* The run's device must be the host. */
bool tr_pixel_sums_add(tr_pixel_sums *sums, const tr_run *run, bool with_spread, tr_error *error);

/* NaN for a pixel with no value, and the variance (over n − 1) for one with only one. */
double tr_pixel_sums_mean(const tr_pixel_sums *sums, uint64_t pixel);
double tr_pixel_sums_variance(const tr_pixel_sums *sums, uint64_t pixel);

void tr_pixel_sums_clear(tr_pixel_sums *sums);
