#include "numerics/least_squares.h"

#include <cminpack.h>

#define TOO_MANY_EVALUATIONS 5 /* a status of lmder */
#define RANK_TOLERANCE 1e-10

bool tr_solve_least_squares(const tr_least_squares *problem, double *parameters, double *room,
                            double *variances)
{
    const int count = problem->count, unknowns = problem->parameter_count;
    double *residuals = room, *spare = room + count, *jacobian = spare + count;
    double scales[TR_MAX_FIT_PARAMETERS], small[4][TR_MAX_FIT_PARAMETERS];
    int pivots[TR_MAX_FIT_PARAMETERS], evaluations, jacobians;
    const int status =
        lmder(problem->evaluate, problem->context, count, unknowns, parameters, residuals, jacobian,
              count, problem->tolerance, problem->tolerance, 0, problem->most_evaluations, scales,
              1, problem->first_step, 0, &evaluations, &jacobians, pivots, small[0], small[1],
              small[2], small[3], spare);
    if (status <= 0 || status == TOO_MANY_EVALUATIONS)
        return false;
    if (!variances)
        return true;
    const double norm = enorm(count, residuals);
    if (covar1(count, unknowns, norm * norm, jacobian, count, pivots, RANK_TOLERANCE, small[0]))
        return false;
    for (int i = 0; i < unknowns; i++)
        variances[i] = jacobian[i * count + i];
    return true;
}
