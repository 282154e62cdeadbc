/* Sorting numbers, none of which may be NaN. */
#pragma once

#include <stddef.h>

#define TR_SD_PER_MEDIAN_DEVIATION 1.4826 /* for Gaussian noise */

void tr_sort_rising(double *numbers, size_t count);

/* Reorders the numbers. NaN if there are none. */
double tr_median(double *numbers, size_t count);
