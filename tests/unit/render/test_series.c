#include "../unit.h"

#include "numerics/series.h"

UNIT_TEST(a_spike_and_a_gap_survive_decimation)
{
    static tr_series_point points[10000];
    for (size_t i = 0; i < TR_COUNT(points); i++)
        points[i] = (tr_series_point){(double)i, i >= 2000 && i < 3000 ? NAN : 1.0};
    points[7999].value = 50;
    tr_extent columns[10];
    tr_series_decimate(&(tr_series){TR_COUNT(points), points}, (tr_range){-0.5, 9999.5, false},
                       columns, TR_COUNT(columns));
    assert_true(isnan(columns[2].high) && columns[3].high == 1 && columns[6].high == 1);
    assert_true(columns[7].low == 1 && columns[7].high == 50);
    assert_true(columns[8].high == 50 && columns[9].high == 1);
}

UNIT_TEST(a_slice_includes_its_ends)
{
    tr_series_point points[] = {{10, 0}, {11, 0}, {12, 0}, {13, 0}};
    const tr_series series = {TR_COUNT(points), points};
    assert_int_equal(tr_series_slice(&series, 11, 12, 0).count, 2);
    assert_ptr_equal(tr_series_slice(&series, 11, 12, 0).points, points + 1);
    assert_int_equal(tr_series_slice(&series, 10, 10.5, 1).count, 2);
    assert_int_equal(tr_series_slice(&series, 20, 30, 0).count, 0);
}

UNIT_TEST(flat_and_empty_curves_have_a_range)
{
    tr_series_point points[] = {{0, NAN}, {1, -7}, {2, -7}};
    const tr_range flat = tr_series_value_range(&(tr_series){3, points});
    assert_true(flat.from < -7 && flat.to > -7);
    const tr_range empty = tr_series_value_range(&(tr_series){1, points});
    assert_true(empty.from < empty.to);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spike_and_a_gap_survive_decimation),
        cmocka_unit_test(a_slice_includes_its_ends),
        cmocka_unit_test(flat_and_empty_curves_have_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
