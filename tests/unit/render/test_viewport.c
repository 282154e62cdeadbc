#include "../unit.h"

#include "render/viewport.h"

UNIT_TEST(fitting_centres_the_short_side)
{
    const tr_viewport viewport = tr_viewport_fit(100, 50, 400, 400);
    const tr_point first = tr_viewport_to_screen(&viewport, (tr_point){0, 0});
    assert_true(first.x == 2 && first.y == 102);
    const tr_range x = tr_viewport_x_range(&viewport);
    const tr_range y = tr_viewport_y_range(&viewport);
    assert_true(x.from == -0.5 && x.to == 99.5 && y.from == -25.5 && y.to == 74.5);
    assert_true(tr_viewport_pixel_at(&viewport, (tr_point){3.9, 99.9}).x == 0);
    assert_true(tr_viewport_pixel_at(&viewport, (tr_point){3.9, 99.9}).y == -1);
}

UNIT_TEST(zooming_holds_the_point_under_the_pointer)
{
    tr_viewport viewport = tr_viewport_fit(1000, 1000, 500, 500);
    tr_viewport_zoom(&viewport, 8, (tr_point){100, 300});
    const tr_point held = tr_viewport_to_image(&viewport, (tr_point){100, 300});
    assert_true(held.x == 199.5 && held.y == 599.5);
    tr_viewport_resize(&viewport, 600, 600);
    assert_true(viewport.zoom == 8);
}

UNIT_TEST(the_image_cannot_be_lost)
{
    tr_viewport viewport = tr_viewport_fit(1000, 10, 500, 500);
    tr_viewport_zoom(&viewport, 2, (tr_point){0, 0});
    tr_viewport_pan(&viewport, -1e9, 1e9);
    assert_true(viewport.corner.x == -1500 && viewport.corner.y == 240);
    tr_viewport_zoom(&viewport, 1e-9, (tr_point){0, 0});
    assert_true(viewport.zoom == 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fitting_centres_the_short_side),
        cmocka_unit_test(zooming_holds_the_point_under_the_pointer),
        cmocka_unit_test(the_image_cannot_be_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
