#include "numerics/order.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* Fewer numbers are not worth sampling for their median. */
#define LEAST_SAMPLED 256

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

static void swap(double *a, double *b)
{
    const double moved = *a;
    *a = *b;
    *b = moved;
}

/* After Floyd and Rivest: a sample gives two bounds that nearly always have the median between
 * them. One pass without branches then moves the numbers between them to the front. Returns how
 * many those are, and in `below` how many are lower. */
static size_t gather_middle(double *numbers, size_t count, size_t *below)
{
    const size_t sampled = (size_t)pow((double)count, 2.0 / 3);
    const size_t margin = (size_t)(1.5 * sqrt((double)sampled));
    for (size_t i = 1; i < sampled; i++)
        swap(&numbers[i], &numbers[i * (count / sampled)]);
    select_rank(numbers, sampled, (ptrdiff_t)(sampled / 2 + margin));
    const double high = numbers[sampled / 2 + margin];
    select_rank(numbers, sampled / 2 + margin, (ptrdiff_t)(sampled / 2 - margin));
    const double low = numbers[sampled / 2 - margin];
    size_t kept = 0, lower = 0;
    for (size_t i = 0; i < count; i++) {
        const double number = numbers[i];
        swap(&numbers[i], &numbers[kept]);
        kept += (number >= low) & (number <= high);
        lower += number < low;
    }
    *below = lower;
    return kept;
}

double tr_median(double *numbers, size_t count)
{
    if (count == 0)
        return NAN;
    size_t below = 0;
    size_t kept = count < LEAST_SAMPLED ? count : gather_middle(numbers, count, &below);
    if (below > (count - 1) / 2 || below + kept <= count / 2) {
        below = 0;
        kept = count;
    }
    const size_t rank = count / 2 - below;
    select_rank(numbers, kept, (ptrdiff_t)rank);
    double lower = numbers[(count - 1) / 2 - below];
    for (size_t i = 0; count % 2 == 0 && i < rank; i++)
        lower = numbers[i] > lower ? numbers[i] : lower;
    return lower / 2 + numbers[rank] / 2;
}
