#include "trial.h"

static void check_table(trial *test, const tr_result *result, tr_axis axis)
{
    const tr_rect region = test->region;
    if (!expect_rows(test, result, line_count(region, axis)))
        return;
    for (uint32_t row = 0; row < line_count(region, axis); row++) {
        const tr_rect line = line_of(region, axis, row);
        const summary wanted = summarise(test->scene, line);
        expect_cell(test, result, row, axis == TR_AXIS_ROWS ? "y" : "x",
                    axis == TR_AXIS_ROWS ? line.y : line.x, 0);
        expect_sum(test, result, row, &wanted);
        if (trial_given(test, "spread", 0, false))
            expect_spread(test, result, row, &wanted);
    }
}

static void check_repeats(trial *test, const tr_result *first)
{
    tr_result *again = trial_run(test);
    const size_t rows = tr_table_row_count(&first->table);
    const int32_t sum = tr_table_find(&first->table, "sum");
    for (size_t row = 0; expect_rows(test, again, rows) && row < rows; row++)
        if (tr_table_number(&again->table, row, sum) != tr_table_number(&first->table, row, sum))
            trial_fail(test, "the sum in row %zu differs from run to run", row);
    tr_result_unref(again);
}

void check_profile(trial *test)
{
    const bool rows = random_below(&test->scene->random, 2);
    GIVE(test, "axis", rows);
    tr_result *result = trial_run(test);
    if (!result)
        return;
    check_table(test, result, rows ? TR_AXIS_ROWS : TR_AXIS_COLUMNS);
    check_table(test, result->companion, rows ? TR_AXIS_COLUMNS : TR_AXIS_ROWS);
    if (!test->scene->whole && random_below(&test->scene->random, 4) == 0)
        check_repeats(test, result);
    tr_result_unref(result);
}
