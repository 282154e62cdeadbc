/* Fine bars are as rough as noise, but they repeat, and noise does not. */
#pragma once

#include "numerics/trace.h"

/* Fills `noises`, which has room for a number for each sample, with an upper bound on the sd of the
 * noise beneath the fine pattern that the sample is part of, or with infinity if there is none. */
void tr_noise_beneath_patterns(const tr_trace *curve, double *noises);

/* The sd of the whole curve's noise, given those bounds. `scratch` is as long as they are. */
double tr_noise_without_patterns(const tr_trace *curve, const double *noises, double *scratch);
