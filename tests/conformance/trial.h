/* One scene on one device, and the comparisons that can fail it. */
#pragma once

#include "scene.h"

#include "analysis/engine.h"

typedef struct {
    tr_engine *engine;
    scene *scene;
    tr_request request; /* the scene's, with the device and the operation */
    char name[160];
    bool failed;
} trial;

/* Runs trial->request. NULL, and the trial has failed, if that is an error. */
tr_result *trial_run(trial *test);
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
