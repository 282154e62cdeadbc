/* MINPACK's Levenberg–Marquardt, with the working space that it needs. */
#pragma once

#include <stdbool.h>

#define TR_MAX_FIT_PARAMETERS 7

typedef struct {
    /* As lmder calls it: for the residuals if `wanted` is 1, and otherwise for the Jacobian. */
    int (*evaluate)(void *context, int count, int parameter_count, const double *parameters,
                    double *residuals, double *jacobian, int stride, int wanted);
    void *context;
    int count, parameter_count;
    double tolerance;
    double first_step; /* the most that it may be, relative to the parameters */
    int most_evaluations;
} tr_least_squares;

/* Improves the parameters, and returns whether they converged. `room` holds parameter_count + 2
 * numbers for each residual, and is left with the residuals first. Unless `variances` is NULL it
 * gets the parameters' own, and a fit that leaves one of them undetermined fails. */
bool tr_solve_least_squares(const tr_least_squares *problem, double *parameters, double *room,
                            double *variances);
