#include "../unit.h"

#include "analysis/plotted.h"
#include "analysis/rgb_profile.h"
#include "render/ticks.h"

/* Means at x = first, first + 1, …; with a unit, pixels of that size. */
static tr_result *profile(int first, const double *means, size_t count, const char *unit,
                          double size)
{
    tr_error error;
    tr_result *result = tr_result_new("profile", &error);
    tr_table_add_columns(&result->table, "x,mean%s%s", unit[0] ? ",position_" : "", unit);
    for (int i = 0; i < (int)count; i++) {
        tr_table_add(&result->table, tr_cell_integer(first + i));
        tr_table_add(&result->table, tr_cell_real(means[i]));
        if (unit[0])
            tr_table_add(&result->table, tr_cell_real((first + i) * size));
    }
    return result;
}

#define VALUES(...) (const double[]){__VA_ARGS__}, TR_COUNT(((const double[]){__VA_ARGS__}))

/* Releases both results. */
static tr_plotted plot(tr_result *measured, tr_result *pinned, tr_plot_options plotting)
{
    tr_plotted plotted;
    tr_error error;
    plotting.pins[0].table = pinned ? &pinned->table : NULL;
    plotting.pin_count = pinned != NULL;
    tr_plotted_make(measured, &plotting, &plotted, &error);
    tr_result_unref(measured);
    tr_result_unref(pinned);
    return plotted;
}

static void assert_column(const tr_plotted *plotted, const char *name, const double *expected,
                          size_t count)
{
    const tr_table *table = &plotted->result->table;
    assert_true(tr_table_find(table, name) >= 0);
    assert_int_equal(tr_table_row_count(table), count);
    for (size_t row = 0; row < count; row++) {
        const double value = tr_table_get(table, row, name);
        assert_true(isnan(expected[row]) ? isnan(value) : fabs(value - expected[row]) < 1e-12);
    }
}

UNIT_TEST(a_plain_profile_is_its_own_table)
{
    tr_result *measured = profile(3, VALUES(1, NAN, 2), "", 0);
    tr_plotted plotted = plot(tr_result_ref(measured), NULL, (tr_plot_options){0});
    assert_ptr_equal(plotted.result, measured);
    assert_int_equal(plotted.curves[0].series.count, 3);
    tr_plotted_clear(&plotted);
    tr_result_unref(measured);
}

UNIT_TEST(a_difference_is_only_where_both_have_a_point)
{
    tr_plotted plotted =
        plot(profile(2, VALUES(10, 20, NAN, 40), "", 0), profile(1, VALUES(1, 2, 3, 4), "", 0),
             (tr_plot_options){.compare = TR_COMPARE_DIFFERENCE});
    assert_column(&plotted, "x", VALUES(1, 2, 3, 4, 5));
    assert_column(&plotted, "mean", VALUES(NAN, 10, 20, NAN, 40));
    assert_column(&plotted, "pin1_mean", VALUES(1, 2, 3, 4, NAN));
    assert_column(&plotted, "mean_minus_pin1", VALUES(NAN, 8, 17, NAN, NAN));
    assert_int_equal(plotted.curves[0].series.count, 3);
    assert_int_equal(plotted.result->warning_count, 1);
    tr_plotted_clear(&plotted);
}

UNIT_TEST(starts_line_up_and_nothing_is_divided_by_zero)
{
    tr_plotted plotted =
        plot(profile(50, VALUES(6, 6), "", 0), profile(1, VALUES(0, 4, 9), "", 0),
             (tr_plot_options){.compare = TR_COMPARE_RATIO, .align = TR_ALIGN_START});
    assert_column(&plotted, "x", VALUES(50, 51, 52));
    assert_column(&plotted, "mean_over_pin1", VALUES(NAN, 1.5, NAN));
    assert_true(isnan(plotted.curves[0].series.points[0].value));
    tr_plotted_clear(&plotted);
}

UNIT_TEST(scales_line_up_physically_without_interpolation)
{
    tr_plotted plotted =
        plot(profile(0, VALUES(10, 20, 30, 40), "um", 2), profile(0, VALUES(1, 2, 3), "mm", 0.003),
             (tr_plot_options){.compare = TR_COMPARE_DIFFERENCE});
    assert_column(&plotted, "position_um", VALUES(0, 2, 3, 4, 6));
    assert_column(&plotted, "mean_minus_pin1", VALUES(9, NAN, NAN, NAN, 37));
    tr_plotted_clear(&plotted);
    plotted = plot(profile(0, VALUES(1, 2), "um", 2), profile(0, VALUES(1, 2), "arcsec", 2),
                   (tr_plot_options){0});
    assert_null(plotted.result);
}

UNIT_TEST(each_curve_is_normalised_by_its_own_peak)
{
    tr_plotted plotted =
        plot(profile(0, VALUES(-8, 2, 4), "", 0), profile(0, VALUES(-1, 0, -3), "", 0),
             (tr_plot_options){.normalise = true});
    assert_column(&plotted, "mean_normalised", VALUES(-2, 0.5, 1));
    assert_column(&plotted, "pin1_mean_normalised", VALUES(NAN, NAN, NAN));
    assert_int_equal(plotted.result->warning_count, 1);
    tr_plotted_clear(&plotted);
}

UNIT_TEST(a_long_label_is_cut_between_characters)
{
    tr_plotted plotted =
        plot(profile(0, VALUES(1), "", 0), profile(0, VALUES(1), "", 0),
             (tr_plot_options){.pins = {{.label = "\n,éééééééééééééééééééééééé"}}});
    assert_string_equal(plotted.result->table.names[2], "pin1_mean \\x0a,éééééééééééééé…");
    tr_plotted_clear(&plotted);
}

UNIT_TEST(a_logarithmic_range_holds_the_positive_values_in_view)
{
    tr_plotted plotted =
        plot(profile(0, VALUES(-5, 0, 10, 1000, 1e9), "", 0), NULL, (tr_plot_options){0});
    const tr_range range = tr_plotted_value_range(&plotted, (tr_range){0, 3, false}, true);
    assert_true(range.from > 1 && range.from < 10 && range.to > 1000 && range.to < 1e4);
    const tr_range half = tr_range_part((tr_range){1, 1e4, true}, 0.25, 0.5);
    assert_true(fabs(half.from - 10) < 1e-12 && fabs(half.to - 100) < 1e-11);
    const tr_ticks ticks = tr_ticks_within_decades((tr_range){0.15, 3, true});
    assert_int_equal(ticks.count, 4);
    assert_string_equal(ticks.ticks[1].label, "0.5");
    assert_string_equal(ticks.ticks[3].label, "2");
    tr_plotted_clear(&plotted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_profile_is_its_own_table),
        cmocka_unit_test(a_difference_is_only_where_both_have_a_point),
        cmocka_unit_test(starts_line_up_and_nothing_is_divided_by_zero),
        cmocka_unit_test(scales_line_up_physically_without_interpolation),
        cmocka_unit_test(each_curve_is_normalised_by_its_own_peak),
        cmocka_unit_test(a_long_label_is_cut_between_characters),
        cmocka_unit_test(a_logarithmic_range_holds_the_positive_values_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
