#include "trial.h"

#include "operations/operations.h"

#include <math.h>

static void expect_place(trial *test, const tr_result *result, const char *x_column,
                         const char *y_column, double value, int32_t x, int32_t y)
{
    const double got_x = tr_table_get(&result->table, 0, x_column);
    const double got_y = tr_table_get(&result->table, 0, y_column);
    const tr_image_info *info = &test->scene->image->info;
    /* Values that are worked out may tie for the oracle and differ in the last digit here. */
    if (test->scene->slack > 0 && got_x < info->width && got_y < info->height) {
        const double there = value_at(test->scene, (int64_t)got_x, (int64_t)got_y);
        if (there != value && fabs(there - value) <= test->scene->slack * fabs(value))
            return;
    }
    expect_cell(test, result, 0, x_column, isnan(value) ? NAN : (double)x, 0);
    expect_cell(test, result, 0, y_column, isnan(value) ? NAN : (double)y, 0);
}

void check_stats(trial *test)
{
    const tr_rect region = test->region;
    const summary wanted = summarise(test->scene, region);
    tr_result *result = trial_run(test);
    if (expect_rows(test, result, 1)) {
        expect_sum(test, result, 0, &wanted);
        expect_spread(test, result, 0, &wanted);
        expect_cell(test, result, 0, "skipped", tr_rect_area(region) - wanted.count, 0);
        expect_place(test, result, "min_x", "min_y", wanted.min, wanted.min_x, wanted.min_y);
        expect_place(test, result, "max_x", "max_y", wanted.max, wanted.max_x, wanted.max_y);
    }
    tr_result_unref(result);

    /* The same kernels give a profile its spread. */
    if (random_below(&test->scene->random, 2)) {
        test->measurement.operation = &tr_operation_profile;
        GIVE(test, "spread", true);
        check_profile(test);
    }
}
