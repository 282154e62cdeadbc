/* offset + amplitude × exp(−(x − centre)² / 2 sigma²), fitted by least squares. */
#pragma once

#include "numerics/widths.h"

#define TR_FWHM_PER_SIGMA 2.3548200450309493

typedef struct {
    double offset, amplitude, sigma, centre;
} tr_gaussian;

typedef struct {
    const char *why_not; /* if so, every number is NaN */
    tr_gaussian best, error;
    double residual; /* its sd, over the degrees of freedom */
} tr_gaussian_fit;

/* Starts from the main peak. The centre of a mirrored one is held at 0, and has no error. */
bool tr_fit_gaussian(const tr_trace *curve, const tr_main_peak *peak, tr_gaussian_fit *fit,
                     tr_error *error);
