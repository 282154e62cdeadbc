#include "../unit.h"

#include "render/outline_edit.h"

static const tr_rect bounds = {0, 0, 100, 50};

static tr_outline parsed(const char *text)
{
    tr_outline outline;
    tr_error error;
    assert_true(tr_outline_parse(text, &outline, &error));
    return outline;
}

static void expect_and_clear(tr_outline *outline, const char *expected)
{
    tr_text text = {0};
    tr_outline_print(outline, &text);
    assert_string_equal(text.data, expected);
    tr_text_clear(&text);
    tr_outline_clear(outline);
}

/* Ten screen pixels to each of the image's. `box` is that of the selected one of some points. */
static void expect_drag(const char *before, tr_rect box, tr_point from, tr_point to,
                        const char *after)
{
    const tr_viewport viewport = tr_viewport_fit(bounds.width, bounds.height, 1000, 500);
    tr_outline outline = parsed(before);
    const tr_shown_outline shown = {&viewport, &outline, .box = box};
    const tr_grip grip = tr_grip_at(&shown, from);
    tr_error error;
    assert_int_not_equal(grip.part, TR_PART_NONE);
    assert_true(tr_outline_drag(&shown, grip, from, to, false, &error));
    expect_and_clear(&outline, after);
}

UNIT_TEST(only_the_dragged_edge_moves_of_a_rectangle_that_sticks_out)
{
    expect_drag("rect:-5,40,25,30", bounds, (tr_point){200, 450}, (tr_point){230, 450},
                "rect:-5,40,28,30");
}

UNIT_TEST(a_grid_is_squeezed_against_its_opposite_edge)
{
    const char *grid = "grid:80,30,20,20,5,4";
    expect_drag(grid, bounds, (tr_point){800, 300}, (tr_point){980, 490}, "grid:95,46,5,4,5,4");
    expect_drag(grid, bounds, (tr_point){1000, 500}, (tr_point){780, 290}, "grid:80,30,5,4,5,4");
}

/* With no margin, a corner's point is centred on the image's corner. */
UNIT_TEST(a_point_that_is_cut_off_has_its_handles_on_its_circle)
{
    expect_drag("points:5,8,0", (tr_rect){0, 0, 8, 8}, (tr_point){80, 0}, (tr_point){120, 0},
                "points:5,12,0");
    expect_drag("points:5,8,0", (tr_rect){92, 42, 8, 8}, (tr_point){1000, 420},
                (tr_point){1000, 450}, "points:5,5,0");
}

UNIT_TEST(a_quarter_turn_takes_the_top_to_the_left)
{
    expect_drag("rect:40,20,20,10", bounds, (tr_point){500, 178}, (tr_point){300, 250},
                "polygon:44.5,34.5,44.5,14.5,54.5,14.5,54.5,34.5");
    expect_drag("ellipse:50,25,20,10", bounds, (tr_point){505, 133}, (tr_point){300, 255},
                "ellipse:50,25,20,10,90");
}

UNIT_TEST(a_stretched_radius_keeps_its_decimals)
{
    tr_outline outline = parsed("circle:20,20,4.1");
    tr_outline_stretch(&outline, (tr_point){-1, 0}, bounds);
    expect_and_clear(&outline, "circle:20,20,3.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_dragged_edge_moves_of_a_rectangle_that_sticks_out),
        cmocka_unit_test(a_grid_is_squeezed_against_its_opposite_edge),
        cmocka_unit_test(a_point_that_is_cut_off_has_its_handles_on_its_circle),
        cmocka_unit_test(a_quarter_turn_takes_the_top_to_the_left),
        cmocka_unit_test(a_stretched_radius_keeps_its_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
