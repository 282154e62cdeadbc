#include "../unit.h"

#include "base/text.h"
#include "render/ticks.h"

static void expect(tr_range range, double intervals, double least_step, const char *labels)
{
    const tr_ticks ticks = tr_ticks_for(range, intervals, least_step);
    tr_text text = {0};
    for (uint32_t i = 0; i < ticks.count; i++)
        tr_text_printf(&text, "%s%s", i ? " " : "", ticks.ticks[i].label);
    assert_string_equal(text.data ? text.data : "", labels);
    tr_text_clear(&text);
}

UNIT_TEST(steps_are_round)
{
    expect((tr_range){-0.5, 799.5, false}, 5, 1, "0 200 400 600");
    expect((tr_range){-0.31, 0.31, false}, 4, 0, "-0.2 0 0.2");
    expect((tr_range){2.5, 5.5, false}, 20, 1, "3 4 5");
}

UNIT_TEST(labels_are_short_but_distinct)
{
    expect((tr_range){59999.9, 60000.1, false}, 2.5, 0, "59999.9 60000.0 60000.1");
    expect((tr_range){0, 1.2e6, false}, 3, 0, "0 0.5M 1.0M");
    expect((tr_range){0, 4e-7, false}, 2, 0, "0 200e-9 400e-9");
    expect((tr_range){1e6, 1e6 + 2, false}, 2, 1, "1000000 1000001 1000002");
}

UNIT_TEST(a_logarithmic_axis_has_decades)
{
    expect((tr_range){0.01, 100, true}, 8, 0, "0.01 0.1 1 10 100");
}

UNIT_TEST(a_range_without_length_has_none)
{
    expect((tr_range){1, 1, false}, 5, 0, "");
    expect((tr_range){NAN, 1, false}, 5, 0, "");
    expect((tr_range){-1.7e308, 1.7e308, false}, 5, 0, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_round),
        cmocka_unit_test(labels_are_short_but_distinct),
        cmocka_unit_test(a_logarithmic_axis_has_decades),
        cmocka_unit_test(a_range_without_length_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
