#include "numerics/order.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void tr_sort_rising(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare);
}

double tr_median(double *numbers, size_t count)
{
    if (count == 0)
        return NAN;
    tr_sort_rising(numbers, count);
    return numbers[(count - 1) / 2] / 2 + numbers[count / 2] / 2;
}
