/* One scene on one device, and the comparisons that can fail it. */
#pragma once

#include "scene.h"

#include "analysis/evaluator.h"

typedef struct {
    tr_evaluator *evaluator;
    tr_device *device;
    scene *scene;
    tr_rect region;
    tr_measurement measurement; /* starts with the scene's region and values */
    bool for_display;
    char name[160];
    bool failed;
} trial;

/* Gives the measurement the scene's arguments. The caller clears it. */
void trial_begin(trial *test);

/* Gives it one more, and reads one back. A choice is its index. */
void trial_give(trial *test, const char *name, const double *numbers, size_t count);
#define GIVE(test, name, ...)                                                                      \
    trial_give(test, name, (const double[]){__VA_ARGS__}, TR_COUNT(((const double[]){__VA_ARGS__})))
double trial_given(const trial *test, const char *name, size_t index, double otherwise);

/* Runs the measurement. NULL, and the trial has failed, if that is an error. */
tr_result *trial_run(trial *test);

/* The scene's job, for calling a back end directly. The caller releases its correction. */
bool trial_open_job(trial *test, tr_timing *timing, tr_job *job, tr_error *error);

void trial_fail(trial *test, const char *format, ...) TR_PRINTF(2);

/* False, and the trial has failed, unless there is a result with this many rows. */
bool expect_rows(trial *test, const tr_result *result, size_t rows);

/* A `wanted` of NaN stands for an empty cell. */
void expect_cell(trial *test, const tr_result *result, size_t row, const char *column,
                 long double wanted, long double tolerance);

/* The columns sum, mean and count, and min, max and sd. */
void expect_sum(trial *test, const tr_result *result, size_t row, const summary *wanted);
void expect_spread(trial *test, const tr_result *result, size_t row, const summary *wanted);

/* A threshold at one of the scene's values or, if those are only known nearly, clear of them. */
double threshold_near(const scene *made, double value);

typedef void check(trial *test);
check check_profile, check_line_profile, check_radial_profile, check_stats, check_histogram,
    check_any, check_spot, check_normal, check_moments, check_uniformity;
