#include "../unit.h"

#include "render/contours.h"

#include <stdlib.h>

static double cone(uint32_t x, uint32_t y)
{
    return hypot(x - 200.3, y - 199.6);
}

static double ramp_with_a_gap(uint32_t x, uint32_t y)
{
    return y == 10 ? (double)NAN : x;
}

static double chequers(uint32_t x, uint32_t y)
{
    return (x + y) % 2;
}

static double stripes_of_three(uint32_t x, uint32_t y)
{
    return (x + y) % 3;
}

static tr_contours traced(double (*value)(uint32_t, uint32_t), const tr_viewport *viewport,
                          double level)
{
    tr_error error;
    const uint32_t side = viewport->image_width;
    tr_image *image = tr_image_new(
        &(tr_image_info){.width = side, .height = side, .channels = 1, .sample = TR_SAMPLE_F64},
        &error);
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++)
            ((double *)tr_image_row(image, y))[x] = value(x, y);
    const tr_picture picture = {.image = image, .mix = {.weights = {1}, .divisor = 1}};
    tr_contours contours = {0};
    assert_true(tr_trace_contours(&picture, viewport, &(tr_ticks){1, {{.value = level}}}, &contours,
                                  &error));
    tr_image_unref(image);
    return contours;
}

/* It frees the segments. */
static double length_of(tr_contours contours)
{
    double length = 0;
    for (size_t i = 0; i < contours.count; i++) {
        const tr_contour_segment line = contours.segments[i];
        length += hypot(line.to.x - line.from.x, line.to.y - line.from.y);
    }
    free(contours.segments);
    return length;
}

UNIT_TEST(a_cone_gives_a_circle_at_any_zoom)
{
    for (uint32_t screen = 100; screen <= 1600; screen *= 4) {
        const tr_viewport viewport = tr_viewport_fit(400, 400, screen, screen);
        const tr_contours contours = traced(cone, &viewport, 150);
        for (size_t i = 0; i < contours.count; i++) {
            const tr_point at = tr_viewport_to_image(&viewport, contours.segments[i].from);
            assert_true(fabs(hypot(at.x - 200.3, at.y - 199.6) - 150) < 0.02);
        }
        assert_true(contours.count <= 8 * 150 * fmin(viewport.zoom, 1) + 8);
        assert_true(fabs(length_of(contours) / viewport.zoom - 300 * M_PI) < 0.2);
    }
}

UNIT_TEST(lines_skip_no_data_and_what_is_off_screen)
{
    tr_viewport viewport = tr_viewport_fit(101, 101, 101, 101);
    assert_true(fabs(length_of(traced(ramp_with_a_gap, &viewport, 50)) - 98) < 1e-9);
    tr_viewport_zoom(&viewport, 10, (tr_point){50, 50});
    assert_in_range(length_of(traced(ramp_with_a_gap, &viewport, 50)), 101, 121);
    assert_true(length_of(traced(ramp_with_a_gap, &viewport, 20)) == 0);
}

UNIT_TEST(a_saddle_follows_its_middle)
{
    const tr_viewport viewport = tr_viewport_fit(2, 2, 2, 2);
    assert_true(fabs(length_of(traced(chequers, &viewport, 0.25)) - M_SQRT2 / 2) < 1e-9);
    assert_true(fabs(length_of(traced(chequers, &viewport, 0.75)) - M_SQRT2 / 2) < 1e-9);
}

UNIT_TEST(fine_detail_stays_within_the_limit)
{
    const tr_viewport viewport = tr_viewport_fit(600, 600, 600, 600);
    const tr_contours contours = traced(stripes_of_three, &viewport, 0.5);
    assert_in_range(contours.count, 1000, TR_MAX_CONTOUR_SEGMENTS);
    free(contours.segments);
}

UNIT_TEST(levels_are_round_and_inside_the_ramp)
{
    tr_ticks levels = tr_contour_levels(&(tr_display){.black = 0, .white = 100}, 5);
    assert_true(levels.count == 4 && levels.ticks[0].value == 20 && levels.ticks[3].value == 80);
    levels = tr_contour_levels(&(tr_display){.black = 1, .white = 1e4, .logarithmic = true}, 5);
    assert_true(levels.count == 3 && levels.ticks[0].value == 10 && levels.ticks[2].value == 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cone_gives_a_circle_at_any_zoom),
        cmocka_unit_test(lines_skip_no_data_and_what_is_off_screen),
        cmocka_unit_test(a_saddle_follows_its_middle),
        cmocka_unit_test(fine_detail_stays_within_the_limit),
        cmocka_unit_test(levels_are_round_and_inside_the_ramp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
