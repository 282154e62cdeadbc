/* The amplitude spectrum of a curve, and the periods that stand out of it. */
#pragma once

#include "numerics/trace.h"

#define TR_SPECTRUM_LEAST_SAMPLES 4
#define TR_MAX_PERIODS 10

/* Amplitude k is at k × `spacing` cycles a pixel. Those before `first` have less than one cycle. */
typedef struct {
    size_t first, count;
    double *amplitudes; /* the caller's to free */
    double spacing;
    double rounding;  /* amplitudes this small come from the arithmetic */
    double per_cycle; /* amplitudes from one whole number of cycles to the next */
} tr_spectrum;

/* The curve needs TR_SPECTRUM_LEAST_SAMPLES. */
bool tr_spectrum_of(const tr_trace *curve, tr_spectrum *spectrum, tr_error *error);

typedef struct {
    double frequency, amplitude;
    double floor; /* the median amplitude nearby */
} tr_period;

/* The strongest first. Returns how many. */
size_t tr_find_periods(const tr_spectrum *spectrum, tr_period periods[TR_MAX_PERIODS]);
