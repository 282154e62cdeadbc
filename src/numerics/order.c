#include "numerics/order.h"

#include <math.h>
#include <stdint.h>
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

/* Hoare's selection: moves the number of a rank to its place, with none higher before it. The
 * pivots are scattered, so that sorted and periodic numbers take linear time too. */
static void select_rank(double *numbers, size_t count, ptrdiff_t rank)
{
    uint64_t scatter = 0;
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        scatter = scatter * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        const uint64_t place = (scatter >> 32) * (uint64_t)(last - first + 1) >> 32;
        const double pivot = numbers[first + (ptrdiff_t)place];
        ptrdiff_t up = first, down = last;
        while (up <= down) {
            while (numbers[up] < pivot)
                up++;
            while (numbers[down] > pivot)
                down--;
            if (up <= down) {
                const double moved = numbers[up];
                numbers[up++] = numbers[down];
                numbers[down--] = moved;
            }
        }
        first = down < rank ? up : first;
        last = rank < up ? down : last;
    }
}

double tr_median(double *numbers, size_t count)
{
    if (count == 0)
        return NAN;
    select_rank(numbers, count, (ptrdiff_t)(count / 2));
    double lower = numbers[(count - 1) / 2];
    for (size_t i = 0; count % 2 == 0 && i < count / 2; i++)
        lower = numbers[i] > lower ? numbers[i] : lower;
    return lower / 2 + numbers[count / 2] / 2;
}
