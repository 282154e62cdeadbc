/* MINPACK's Levenberg–Marquardt, in units of the first guess, so that any scale converges alike. */
#include "numerics/gaussian.h"

#include "base/memory.h"
#include "numerics/least_squares.h"

#include <cminpack.h>
#include <math.h>
#include <stdlib.h>

enum {
    OFFSET,
    AMPLITUDE,
    SIGMA,
    CENTRE,
    PARAMETERS,
};

typedef struct {
    const tr_trace *curve;
    tr_gaussian guess;
    int free_count;
    double found[PARAMETERS], variances[PARAMETERS], residual;
} fitting;

static int evaluate(void *context, int count, int free_count, const double *p, double *residuals,
                    double *jacobian, int stride, int wanted)
{
    const fitting *work = context;
    const tr_gaussian *guess = &work->guess;
    const double centre = free_count > CENTRE ? p[CENTRE] : 0;
    for (int i = 0; i < count; i++) {
        const double z = ((work->curve->x[i] - guess->centre) / guess->sigma - centre) / p[SIGMA];
        const double bell = fabs(z) < 12 ? exp(-z * z / 2) : 0;
        if (wanted == 1) {
            residuals[i] = p[OFFSET] + p[AMPLITUDE] * bell -
                           (work->curve->y[i] - guess->offset) / guess->amplitude;
            continue;
        }
        const double by_centre = p[AMPLITUDE] * bell * z / p[SIGMA];
        const double slopes[PARAMETERS] = {1, bell, by_centre * z, by_centre};
        for (int j = 0; j < free_count; j++)
            jacobian[j * stride + i] = slopes[j];
    }
    return 0;
}

/* `room` holds PARAMETERS + 2 numbers for each sample. */
static bool solve(fitting *work, double *room)
{
    const int count = (int)work->curve->count, free_count = work->free_count;
    const tr_least_squares problem = {evaluate,
                                      work,
                                      count,
                                      free_count,
                                      .tolerance = 1e-12,
                                      .first_step = 100,
                                      .most_evaluations = 100};
    if (!tr_solve_least_squares(&problem, work->found, room, work->variances))
        return false;
    work->residual = enorm(count, room) / sqrt(count - free_count);
    return true;
}

static tr_gaussian_fit no_fit(const char *why)
{
    const tr_gaussian none = {NAN, NAN, NAN, NAN};
    return (tr_gaussian_fit){why, none, none, NAN};
}

static tr_gaussian_fit conclude(const fitting *work)
{
    const double height = work->guess.amplitude, width = work->guess.sigma;
    const double *p = work->found, *v = work->variances;
    const tr_gaussian_fit fit = {.best = {work->guess.offset + height * p[OFFSET],
                                          height * p[AMPLITUDE], width * fabs(p[SIGMA]),
                                          work->guess.centre + width * p[CENTRE]},
                                 .error = {height * sqrt(v[OFFSET]), height * sqrt(v[AMPLITUDE]),
                                           width * sqrt(v[SIGMA]), width * sqrt(v[CENTRE])},
                                 .residual = height * work->residual};
    const double start = work->curve->x[0], end = work->curve->x[work->curve->count - 1];
    if (fit.best.sigma < 0.4 * work->curve->step)
        return no_fit("the peak is too narrow to fit");
    if (!(fit.best.amplitude > 3 * fit.error.amplitude && fit.best.sigma < end - start &&
          fit.best.centre >= start - 1 && fit.best.centre <= end))
        return no_fit("no Gaussian fits the profile");
    return fit;
}

bool tr_fit_gaussian(const tr_trace *curve, const tr_main_peak *peak, tr_gaussian_fit *fit,
                     tr_error *error)
{
    if (peak->why_not || curve->count <= PARAMETERS) {
        *fit = no_fit(peak->why_not ? peak->why_not : "a fit needs five samples");
        return true;
    }
    fitting work = {.curve = curve,
                    .guess = {peak->baseline, peak->height - peak->baseline,
                              (peak->right - peak->left) / TR_FWHM_PER_SIGMA,
                              peak->left / 2 + peak->right / 2},
                    .free_count = peak->mirrored ? CENTRE : PARAMETERS,
                    .found = {[AMPLITUDE] = 1, [SIGMA] = 1},
                    .variances = {[CENTRE] = NAN}};
    double *room = tr_alloc(curve->count, (PARAMETERS + 2) * sizeof *room, error);
    if (!room)
        return false;
    *fit = solve(&work, room) ? conclude(&work) : no_fit("the fit does not converge");
    free(room);
    return true;
}
