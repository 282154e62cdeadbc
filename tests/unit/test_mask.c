#include "unit.h"

#include "model/mask.h"

#include <stdlib.h>

static uint32_t below(uint32_t end)
{
    return (uint32_t)lrand48() % end;
}

/* Half of the places and widths are at a word's edge. */
static tr_rect random_rect(void)
{
    const uint32_t step = below(2) ? 1 : 64;
    return (tr_rect){(int32_t)(step * below(700 / step)), (int32_t)below(3),
                     step * (1 + below(1700 / step)), 1 + below(4)};
}

UNIT_TEST(counts_are_those_of_the_pixels_one_by_one)
{
    srand48(1);
    for (int trial = 0; trial < 200; trial++) {
        tr_error error;
        const tr_rect box = random_rect();
        tr_mask *mask = tr_mask_new(box, &error);
        for (uint32_t left = below(1U << below(12)); left > 0; left--)
            tr_mask_fill(mask,
                         (tr_rect){box.x + (int32_t)below(box.width), (int32_t)below(7),
                                   1 + below(1U << below(8)), 1},
                         true);
        assert_true(trial % 2 || tr_mask_index(mask, &error));
        for (int each = 0; each < 20; each++) {
            const tr_rect area = each == 0 ? box : random_rect();
            uint64_t wanted = 0;
            for (uint32_t y = 0; y < area.height; y++)
                for (uint32_t x = 0; x < area.width; x++)
                    wanted += tr_mask_holds(mask, (uint32_t)area.x + x, (uint32_t)area.y + y);
            assert_int_equal(tr_mask_count(mask, area), wanted);
        }
        tr_mask_unref(mask);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_those_of_the_pixels_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
