#include "../unit.h"

#include "render/line_edit.h"
#include "render/selection.h"

static const tr_rect bounds = {0, 0, 100, 50};

static void assert_line(tr_shape line, double x0, double y0, double x1, double y1)
{
    const double found[] = {line.from.x, line.from.y, line.to.x, line.to.y};
    const double expected[] = {x0, y0, x1, y1};
    /* By their bytes, since a table would show −0. */
    assert_memory_equal(found, expected, sizeof found);
}

static tr_shape drawn(tr_point from, tr_point to, bool snap)
{
    const tr_viewport viewport = tr_viewport_fit(100, 50, 1000, 500);
    return tr_line_drag(&viewport, (tr_shape){0}, TR_GRIP_NONE,
                        tr_viewport_to_screen(&viewport, from),
                        tr_viewport_to_screen(&viewport, to), snap);
}

UNIT_TEST(a_line_ends_on_pixels_of_the_image)
{
    assert_line(drawn((tr_point){-0.3, 4.4}, (tr_point){300, -20}, false), 0, 4, 99, 0);
}

UNIT_TEST(a_snapped_line_keeps_its_angle_at_the_edge)
{
    const tr_point from = {20, 10};
    assert_line(drawn(from, (tr_point){60, 14}, true), 20, 10, 60, 10);
    assert_line(drawn(from, (tr_point){17, 40}, true), 20, 10, 20, 40);
    assert_line(drawn(from, (tr_point){42, 28}, true), 20, 10, 40, 30);
    assert_line(drawn(from, (tr_point){50, -22}, true), 20, 10, 30, 0);
    assert_line(drawn(from, (tr_point){-50, 85}, true), 20, 10, 0, 30);
}

UNIT_TEST(moving_stops_at_the_edge_and_keeps_the_shape)
{
    const tr_selection line = {.shape = {TR_SHAPE_LINE, {2.5, 40}, {30, 10}, 3}};
    assert_line(tr_selection_moved(line, (tr_point){-10, 10}, bounds).shape, 0.5, 49, 28, 19);
    const tr_selection outside = {.shape = {TR_SHAPE_RADIAL, .from = {-20, 5}}};
    assert_true(tr_selection_moved(outside, (tr_point){-1, 0}, bounds).shape.from.x == -20);
    assert_true(tr_selection_moved(outside, (tr_point){1, 0}, bounds).shape.from.x == -19);
    const tr_selection corner = {.region = {95, 0, 5, 1}};
    assert_true(tr_rect_equal(tr_selection_stretched(corner, (tr_point){1, -1}, bounds).region,
                              corner.region));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_ends_on_pixels_of_the_image),
        cmocka_unit_test(a_snapped_line_keeps_its_angle_at_the_edge),
        cmocka_unit_test(moving_stops_at_the_edge_and_keeps_the_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
