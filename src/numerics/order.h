/* Sorting numbers, none of which may be NaN. */
#pragma once

#include <stddef.h>

void tr_sort_rising(double *numbers, size_t count);

/* Reorders the numbers. NaN if there are none. */
double tr_median(double *numbers, size_t count);
