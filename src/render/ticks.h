/* Round values along an axis, and their labels. */
#pragma once

#include "numerics/range.h"

#include <stdint.h>

#define TR_MAX_TICKS 32

typedef struct {
    double value;
    char label[32]; /* for the screen, so with the locale's decimal mark */
} tr_tick;

typedef struct {
    uint32_t count;
    tr_tick ticks[TR_MAX_TICKS];
} tr_ticks;

/* Ticks inside the range that cut it into at most `intervals`: multiples of 1, 2 or 5 times a power
 * of ten and of no less than `least_step`, or powers of ten on a logarithmic axis. */
tr_ticks tr_ticks_for(tr_range range, double intervals, double least_step);

/* 1, 2 and 5 times each power of ten, for a logarithmic range of a few decades. */
tr_ticks tr_ticks_within_decades(tr_range range);

/* The range between two fractions of another, which may lie beyond 0 and 1; or the other as it is,
 * if a double could not tell the ends apart or hold them. */
tr_range tr_range_part(tr_range range, double from, double to);
