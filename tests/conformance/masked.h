/* Checks that drive a back end directly, through a job with a mask. To the oracle a masked pixel is
 * simply a NaN, so it reads a copy of the scene in which they are. */
#pragma once

#include "trial.h"

#include "backends/device.h"

typedef struct {
    trial *test;
    tr_device *device;
    const tr_backend *backend;
    tr_job job;
    tr_timing timing;
    tr_error error;
    double divisor; /* of the device's values */
    scene seen;     /* the trial's scene, with NaN where the mask is clear */
    uint64_t *random;
} masked_trial;

typedef void masked_check(masked_trial *run);

/* Runs a check with a random mask, whose box may be larger than the region; or without one. */
void run_masked(trial *test, masked_check *check_it, bool with_mask);

/* Passes on a reduction's result. If that is false, the trial has failed with its error. */
bool succeeded(masked_trial *run, bool done);

void expect_near(masked_trial *run, const char *what, size_t index, long double got,
                 long double wanted, long double tolerance);

/* Adds one of the oracle's values to the count, the sum and the size, unless it is NaN. */
void add_value(summary *all, long double value);

/* A device's count and sum. The sum of whole numbers must be exact. */
void expect_total(masked_trial *run, size_t index, uint64_t count, long double sum,
                  const summary *wanted);

/* All of an accumulator that has visited `area` pixels. */
void expect_stats(masked_trial *run, size_t index, const tr_stats_accumulator *got,
                  const summary *wanted, uint64_t area);

/* One of the scene's values, or a number near it that rounding cannot put on the other side. */
double some_threshold(masked_trial *run);

/* Adds runs and gaps of up to `longest` pixels to a region. */
bool scatter(masked_trial *run, tr_rect box, uint32_t longest, tr_region *region);

masked_check check_masked_sums, check_masked_stats, check_masked_histogram, check_masked_any,
    check_masked_line, check_masked_radial, check_masked_spot, check_masked_normal,
    check_masked_moments, check_select, check_regions, check_many_regions, check_glare;
