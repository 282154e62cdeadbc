#include "../unit.h"

#include "render/labels.h"

#include <math.h>

static const tr_point up = {0, -1}, right = {1, 0};

UNIT_TEST(the_more_prominent_of_two_neighbours_is_labelled)
{
    tr_label labels[] = {{{100, 50}, 30, 10, 1, .row = 0},
                         {{110, 52}, 30, 10, 5, .row = 1},
                         {{298, 80}, 30, 10, 0, .row = 2},
                         {{400, 50}, 30, 10, 9, .row = 3}};
    assert_int_equal(tr_place_labels(labels, 4, 300, 100, up), 2);
    assert_true(labels[0].row == 1 && labels[0].corner.x == 95 && labels[0].corner.y == 39);
    assert_true(labels[1].row == 2 && labels[1].corner.x == 270 && labels[1].corner.y == 67);
}

UNIT_TEST(a_peak_at_the_edge_is_labelled_beside_its_top)
{
    tr_label label = {{100, 2}, 30, 10, 1, .row = 0};
    assert_int_equal(tr_place_labels(&label, 1, 300, 100, up), 1);
    assert_true(label.corner.x == 103 && label.corner.y == 0);
    assert_int_equal(tr_place_labels(&label, 1, 300, 9, up), 0);
}

UNIT_TEST(a_narrow_plot_is_never_buried)
{
    tr_label labels[200];
    for (size_t i = 0; i < 200; i++) {
        const double height = (double)(i * 37 % 200);
        labels[i] = (tr_label){{height * 0.3, 2.0 * (double)i}, 40, 12, height, .row = i};
    }
    const size_t count = tr_place_labels(labels, 200, 60, 400, right);
    assert_int_equal(count, 60 * 400 / 5 / (40 * 12));
    assert_true(labels[0].prominence == 199);
    for (size_t i = 0; i < count; i++) {
        const tr_point at = labels[i].corner;
        assert_true(at.x >= 0 && at.x <= 20 && at.y >= 0 && at.y <= 388);
        for (size_t k = 0; k < i; k++)
            assert_true(fabs(labels[k].corner.y - at.y) >= 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_more_prominent_of_two_neighbours_is_labelled),
        cmocka_unit_test(a_peak_at_the_edge_is_labelled_beside_its_top),
        cmocka_unit_test(a_narrow_plot_is_never_buried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
