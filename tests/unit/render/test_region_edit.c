#include "../unit.h"

#include "render/region_edit.h"

static const tr_rect region = {10, 10, 20, 10};

/* Ten screen pixels to each of 100 × 50. */
static void expect_drag(tr_point from, tr_point to, tr_rect expected)
{
    const tr_viewport viewport = tr_viewport_fit(100, 50, 1000, 500);
    const uint32_t edges = tr_region_grip(&viewport, region, from);
    assert_true(tr_rect_equal(tr_region_drag(&viewport, region, edges, from, to), expected));
}

UNIT_TEST(a_new_region_holds_both_ends_and_stops_at_the_edge)
{
    expect_drag((tr_point){555, 305}, (tr_point){505, 349}, (tr_rect){50, 30, 6, 5});
    expect_drag((tr_point){905, 405}, (tr_point){5000, -90}, (tr_rect){90, 0, 10, 41});
}

UNIT_TEST(moving_keeps_the_size)
{
    expect_drag((tr_point){200, 150}, (tr_point){230, 130}, (tr_rect){13, 8, 20, 10});
    expect_drag((tr_point){200, 150}, (tr_point){-900, 900}, (tr_rect){0, 40, 20, 10});
}

UNIT_TEST(an_edge_may_cross_its_opposite_but_never_empties_the_region)
{
    expect_drag((tr_point){302, 202}, (tr_point){352, 222}, (tr_rect){10, 10, 25, 12});
    expect_drag((tr_point){100, 150}, (tr_point){350, 400}, (tr_rect){30, 10, 5, 10});
    expect_drag((tr_point){100, 150}, (tr_point){300, 150}, (tr_rect){29, 10, 1, 10});
    expect_drag((tr_point){200, 200}, (tr_point){200, 100}, (tr_rect){10, 10, 20, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_region_holds_both_ends_and_stops_at_the_edge),
        cmocka_unit_test(moving_keeps_the_size),
        cmocka_unit_test(an_edge_may_cross_its_opposite_but_never_empties_the_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
