#include "../unit.h"

#include "../analyses.h"
#include "render/history.h"

static void add_work(tr_history *history, uint32_t device, const char *options, tr_timing timing)
{
    tr_analysis analysis = {0};
    add_measurement(&analysis, "profile %s", options);
    tr_history_add(history, device,
                   &(tr_result){.arguments = analysis.measurements->arguments, .timing = timing});
    tr_analysis_clear(&analysis);
}

static void add(tr_history *history, uint32_t device, uint32_t width, tr_timing timing)
{
    char options[64];
    snprintf(options, sizeof options, "--region 0,0,%u,1", width);
    add_work(history, device, options, timing);
}

UNIT_TEST(devices_are_compared_by_medians_of_the_same_work)
{
    static tr_history history;
    tr_comparison found;
    add(&history, 1, 8, (tr_timing){.build_ms = 500, .kernel_ms = 900, .wall_ms = 900});
    add(&history, 1, 8, (tr_timing){.kernel_ms = 40, .wall_ms = 42});
    add(&history, 1, 8, (tr_timing){.kernel_ms = 39, .wall_ms = 41});
    assert_false(tr_history_compare(&history, &found));
    add(&history, 0, 8, (tr_timing){.kernel_ms = 1, .wall_ms = 2});
    assert_true(tr_history_compare(&history, &found));
    assert_true(found.faster == 0 && found.slower == 1);
    assert_true(found.kernel_ratio == 40 && found.wall_ratio == 21);
    add(&history, 0, 4, (tr_timing){.kernel_ms = 1, .wall_ms = 2});
    assert_false(tr_history_compare(&history, &found));
    assert_true(history.devices[1].once.build_ms == 500);
}

UNIT_TEST(the_faster_device_is_the_one_that_answers_first)
{
    static tr_history history;
    tr_comparison found;
    add(&history, 0, 8, (tr_timing){.kernel_ms = 1, .wall_ms = 12});
    add(&history, 1, 8, (tr_timing){.kernel_ms = 4, .wall_ms = 6});
    assert_true(tr_history_compare(&history, &found));
    assert_true(found.faster == 1 && found.wall_ratio == 2 && found.kernel_ratio == 0.25);
}

UNIT_TEST(another_shape_or_more_arithmetic_is_other_work)
{
    static tr_history history;
    const char *const pairs[][2] = {{"", "--spread"},
                                    {"", "--dark dark.tif"},
                                    {"", "--radial 0,0"},
                                    {"--line 0,0,5,0", "--line 0,0,500,0"},
                                    {"--line 0,0,5,0", "--line 0,0,5,0 --width 99"}};
    tr_comparison found;
    for (size_t i = 0; i < TR_COUNT(pairs); i++) {
        add_work(&history, 0, pairs[i][0], (tr_timing){.kernel_ms = 1});
        add_work(&history, 1, pairs[i][1], (tr_timing){.kernel_ms = 9});
        assert_false(tr_history_compare(&history, &found));
        add_work(&history, 0, pairs[i][1], (tr_timing){.kernel_ms = 3});
        assert_true(tr_history_compare(&history, &found) && found.kernel_ratio == 3);
    }
}

UNIT_TEST(only_the_latest_runs_are_kept)
{
    static tr_history history;
    for (int i = 0; i < TR_HISTORY_LENGTH + 5; i++)
        add(&history, 0, 8, (tr_timing){.kernel_ms = i});
    tr_table table = {0};
    tr_error error;
    assert_true(tr_history_table(&history, &(tr_device_list){.count = 1}, &table, &error));
    assert_int_equal(tr_table_row_count(&table), TR_HISTORY_LENGTH);
    assert_true(tr_table_get(&table, 0, "run") == 5 && tr_table_get(&table, 0, "kernel_ms") == 5);
    tr_table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_are_compared_by_medians_of_the_same_work),
        cmocka_unit_test(the_faster_device_is_the_one_that_answers_first),
        cmocka_unit_test(another_shape_or_more_arithmetic_is_other_work),
        cmocka_unit_test(only_the_latest_runs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
