#include "trial.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static uint64_t count_below(const double *sorted, uint64_t count, double limit)
{
    uint64_t low = 0;
    while (low < count) {
        const uint64_t middle = (low + count) / 2;
        if (sorted[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Counts against the edges that the table itself states. */
static void check_counts(trial *test, const tr_result *result, uint64_t count)
{
    double *sorted = allocate(count, sizeof *sorted);
    uint64_t filled = 0;
    FOR_PIXELS(x, y, test->region)
    {
        if (!isnan(value_at(test->scene, x, y)))
            sorted[filled++] = value_at(test->scene, x, y);
    }
    qsort(sorted, count, sizeof *sorted, compare);
    const size_t bins = tr_table_row_count(&result->table);
    for (size_t bin = 0; bin < bins; bin++) {
        const double from = tr_table_get(&result->table, bin, "from");
        double to = tr_table_get(&result->table, bin, "to");
        if (bin + 1 < bins)
            expect_cell(test, result, bin + 1, "from", to, 0);
        else
            to = nextafter(to, INFINITY);
        const double slack = test->scene->slack;
        uint64_t doubtful = 0;
        for (int side = 0; side < 2; side++) {
            const double edge = side ? to : from;
            doubtful += count_below(sorted, count, edge + slack * fabs(edge)) -
                        count_below(sorted, count, edge - slack * fabs(edge));
        }
        expect_cell(test, result, bin, "count",
                    count_below(sorted, count, to) - count_below(sorted, count, from), doubtful);
    }
    free(sorted);
}

static void check_edges(trial *test, const tr_result *result, const summary *all)
{
    const double low = trial_given(test, "range", 0, all->min);
    double high = trial_given(test, "range", 1, all->max);
    uint32_t bins = (uint32_t)trial_given(test, "bins", 0, 256);
    if (isnan(trial_given(test, "range", 0, NAN)) && test->scene->whole) {
        const uint64_t span = (uint64_t)(high - low) + 1, width = (span + bins - 1) / bins;
        bins = trial_given(test, "bins", 0, 0) > 0 ? bins : (uint32_t)((span + width - 1) / width);
        high = low + (double)(bins * width);
    } else if (!(low < high)) {
        bins = all->count > 0;
    }
    if (!expect_rows(test, result, bins))
        return;
    const double tolerance = (test->scene->slack + 1e-15) * fmax(fabs(low), fabs(high));
    for (uint32_t bin = 0; bin < bins; bin++)
        expect_cell(test, result, bin, "to", low + (high - low) * (bin + 1) / bins, tolerance);
    if (bins > 0)
        expect_cell(test, result, 0, "from", low, tolerance);
}

void check_histogram(trial *test)
{
    static const uint32_t bin_counts[] = {0, 0, 1, 7, 300, 2047, 2048};
    uint64_t *random = &test->scene->random;
    const summary all = summarise(test->scene, test->region);
    const uint32_t bins = bin_counts[random_below(random, TR_COUNT(bin_counts))];
    if (bins > 0)
        GIVE(test, "bins", bins);
    if (all.min < all.max && random_below(random, 2)) {
        const double low = all.min + (all.max - all.min) / 4 * random_below(random, 2);
        GIVE(test, "range", low, all.max - (all.max - all.min) / 4 * random_below(random, 2));
    }
    tr_result *result = trial_run(test);
    if (result) {
        check_edges(test, result, &all);
        check_counts(test, result, all.count);
    }
    tr_result_unref(result);
}
