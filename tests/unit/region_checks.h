/* What the tests of regions have in common. */
#pragma once

#include "unit.h"

#include "model/region.h"

#include <string.h>

/* A seeded whole number from `low` to `high`. */
static inline int64_t random_between(int64_t low, int64_t high)
{
    static uint64_t seed = 1;
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (int64_t)((seed >> 24) % (uint64_t)(high - low + 1));
}

static inline void assert_says(const char *message, const char *part)
{
    assert_non_null(message);
    if (!strstr(message, part))
        fail_msg("\"%s\" lacks \"%s\"", message, part);
}

static inline bool region_holds(const tr_region *region, int64_t x, int64_t y)
{
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        if (run.y == y && x >= run.x && x < run.x + run.length)
            return true;
    }
    return false;
}

/* The promises of region.h: runs in order and apart, and a box and an area that are theirs. */
static inline void assert_well_formed(const tr_region *region)
{
    tr_rect box = {0};
    uint64_t area = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        const tr_pixel_run last = tr_region_run(region, i ? i - 1 : 0);
        assert_true(run.length > 0);
        assert_true(i == 0 || run.y > last.y || (run.y == last.y && run.x > last.x + last.length));
        box = tr_rect_union(box, (tr_rect){(int32_t)run.x, (int32_t)run.y, run.length, 1});
        area += run.length;
    }
    assert_true(tr_rect_equal(box, region->box));
    assert_int_equal(area, region->area);
    assert_true(!region->runs || area < tr_rect_area(box));
}
