/* MINPACK's Levenberg–Marquardt on offset + amplitude × exp(−(s² + t²) / 2), where s = a u + b v
 * and t = c v. Every a, b and c make an ellipse, and a round one needs no angle. Places and values
 * are in units of the first guess, so that any scale converges alike. */
#include "numerics/gaussian_2d.h"

#include "base/memory.h"
#include "numerics/least_squares.h"

#include <cminpack.h>
#include <math.h>
#include <stdlib.h>

enum {
    OFFSET,
    AMPLITUDE,
    CENTRE_X,
    CENTRE_Y,
    A,
    B,
    C,
    PARAMETERS,
};

_Static_assert(PARAMETERS <= TR_MAX_FIT_PARAMETERS, "the solver has room for them");

#define WILD_SDS 6.0
#define WILD_SHARE 0.25 /* of the amplitude */

typedef struct {
    tr_placed_value *pixels;
    int count;
    double x, y, length, height; /* the origin, and the units */
    double found[PARAMETERS];
} fitting;

static int evaluate(void *context, int count, int parameters, const double *p, double *residuals,
                    double *jacobian, int stride, int wanted)
{
    const fitting *work = context;
    for (int i = 0; i < count; i++) {
        const tr_placed_value *pixel = &work->pixels[i];
        const double u = (pixel->x - work->x) / work->length - p[CENTRE_X];
        const double v = (pixel->y - work->y) / work->length - p[CENTRE_Y];
        const double s = p[A] * u + p[B] * v, t = p[C] * v, square = s * s + t * t;
        const double bell = square < 144 ? exp(-square / 2) : 0, light = p[AMPLITUDE] * bell;
        if (wanted == 1) {
            residuals[i] = p[OFFSET] + light - pixel->value / work->height;
            continue;
        }
        const double slopes[PARAMETERS] = {1,
                                           bell,
                                           light * s * p[A],
                                           light * (s * p[B] + t * p[C]),
                                           -light * s * u,
                                           -light * s * v,
                                           -light * t * v};
        for (int j = 0; j < parameters; j++)
            jacobian[j * stride + i] = slopes[j];
    }
    return 0;
}

/* `room` holds PARAMETERS + 2 numbers for each pixel, and the residuals come first. */
static bool solve(fitting *work, double *room)
{
    const tr_least_squares problem = {evaluate,
                                      work,
                                      work->count,
                                      PARAMETERS,
                                      .tolerance = 1e-9,
                                      .first_step = 1,
                                      .most_evaluations = 60};
    return tr_solve_least_squares(&problem, work->found, room, NULL);
}

/* A hot pixel on the beam itself can pass for light among its neighbours, but not against the fit.
 * Returns whether any was dropped. */
static bool drop_wild(fitting *work, const double *residuals)
{
    const int count = work->count;
    const double most = fmax(WILD_SDS * enorm(count, residuals) / sqrt(count),
                             WILD_SHARE * fabs(work->found[AMPLITUDE]));
    work->count = 0;
    for (int i = 0; i < count; i++)
        if (fabs(residuals[i]) <= most)
            work->pixels[work->count++] = work->pixels[i];
    return work->count < count;
}

static tr_gaussian_2d conclude(const fitting *work, const double *residuals)
{
    const double *p = work->found;
    const double unit = pow(work->length / (p[A] * p[C]), 2);
    return (tr_gaussian_2d){
        .shape = {work->x + work->length * p[CENTRE_X], work->y + work->length * p[CENTRE_Y],
                  unit * (p[B] * p[B] + p[C] * p[C]), unit * p[A] * p[A], -unit * p[A] * p[B]},
        .amplitude = work->height * p[AMPLITUDE],
        .residual = work->height * enorm(work->count, residuals) / sqrt(work->count - PARAMETERS)};
}

bool tr_fit_gaussian_2d(tr_placed_value *pixels, size_t count, const tr_ellipse *guess,
                        tr_gaussian_2d *fit, tr_error *error)
{
    *fit = (tr_gaussian_2d){.why_not = "too few pixels have a value to fit a Gaussian"};
    if (count < 2 * (size_t)PARAMETERS)
        return true;
    const double length = sqrt(guess->yy), shear = guess->xy / guess->yy;
    const double a = length / sqrt(guess->xx - shear * guess->xy);
    fitting work = {
        pixels, (int)count, guess->x, guess->y, length, 1, {0, 1, 0, 0, a, -a * shear, 1}};
    double *room = tr_alloc(count, (PARAMETERS + 2) * sizeof *room, error);
    if (!room)
        return false;
    /* The first amplitude is the one that suits the guessed shape best. */
    evaluate(&work, work.count, PARAMETERS, work.found, NULL, room, work.count, 2);
    const double *bells = room + AMPLITUDE * count;
    double along = 0;
    for (size_t i = 0; i < count; i++)
        along += bells[i] * pixels[i].value;
    work.height = along / pow(enorm(work.count, bells), 2);

    const bool solved = work.height > 0 && isfinite(work.height) && solve(&work, room) &&
                        (!drop_wild(&work, room) || solve(&work, room));
    if (solved)
        *fit = conclude(&work, room);
    free(room);
    const tr_ellipse_axes axes = tr_axes_of(&fit->shape);
    if (!solved ||
        !(fit->amplitude > 0 && axes.minor > 1 && axes.major < 4 * tr_axes_of(guess).major))
        fit->why_not = "no Gaussian fits the beam";
    return true;
}
