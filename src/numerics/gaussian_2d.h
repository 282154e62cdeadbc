/* An elliptical Gaussian on a level, fitted to pixels by least squares. */
#pragma once

#include "base/error.h"
#include "numerics/ellipse.h"
#include "numerics/shading.h"

typedef struct {
    const char *why_not; /* if so, the numbers mean nothing */
    tr_ellipse shape;    /* its 4σ widths are the 1/e² diameters */
    double amplitude;
    double residual; /* its sd */
} tr_gaussian_2d;

/* Starts from `guess`. It drops the few pixels that lie far off the fit, and so reorders them. */
bool tr_fit_gaussian_2d(tr_placed_value *pixels, size_t count, const tr_ellipse *guess,
                        tr_gaussian_2d *fit, tr_error *error);
