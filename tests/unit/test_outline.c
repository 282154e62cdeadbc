/* The oracles ask of each pixel in turn, in whole tenths of a pixel, so they are exact for the
 * decimals that the outlines are typed with. */
#include "region_checks.h"

#include "model/outline.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 20,
    HEIGHT = 16,
    REACH = 24,
    TRIALS = 300
};

static const tr_rect image = {0, 0, WIDTH, HEIGHT};

typedef bool oracle(const int64_t *tenths, size_t count, int64_t x, int64_t y);

static tr_regions *regions_in(const char *text, tr_rect bounds)
{
    tr_error error;
    tr_outline outline;
    tr_regions *regions = tr_regions_new(&error);
    if (!tr_outline_parse(text, &outline, &error) ||
        !tr_outline_add_regions(&outline, "a", bounds, regions, &error))
        fail_msg("%s: %s", text, error.message);
    for (uint32_t i = 0; i < regions->count; i++)
        assert_well_formed(&regions->items[i]);
    tr_outline_clear(&outline);
    return regions;
}

static tr_regions *regions_of(const char *kind, const int64_t *tenths, size_t count)
{
    tr_text text = {0};
    tr_text_append(&text, kind);
    for (size_t i = 0; i < count; i++)
        tr_text_printf(&text, "%c%.1f", i ? ',' : ':', (double)tenths[i] / 10);
    tr_regions *regions = regions_in(text.data, image);
    tr_text_clear(&text);
    return regions;
}

static void compare(const char *kind, const int64_t *tenths, size_t count, oracle *holds)
{
    tr_regions *regions = regions_of(kind, tenths, count);
    bool is_cut = false;
    for (int64_t y = -REACH; y < HEIGHT + REACH; y++)
        for (int64_t x = -REACH; x < WIDTH + REACH; x++) {
            const bool expected = holds(tenths, count, 10 * x, 10 * y);
            if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
                assert_int_equal(region_holds(regions->items, x, y), expected);
            else
                is_cut |= expected;
        }
    assert_int_equal(regions->items->is_cut, is_cut);
    tr_regions_unref(regions);
}

/* Whole and half numbers put many centres on a border. */
static int64_t random_tenths(size_t trial, int64_t low, int64_t high)
{
    const int64_t step = trial % 3 == 0 ? 10 : trial % 3 == 1 ? 5 : 1;
    return step * random_between(10 * low / step, 10 * high / step);
}

static bool in_ring(const int64_t *n, size_t count, int64_t x, int64_t y)
{
    const int64_t square = (x - n[0]) * (x - n[0]) + (y - n[1]) * (y - n[1]);
    return square <= n[count - 1] * n[count - 1] && (count == 3 || square > n[2] * n[2]);
}

static bool in_ellipse(const int64_t *n, size_t count, int64_t x, int64_t y)
{
    const long double turn = count == 5 ? n[4] * acosl(-1) / 1800 : 0;
    const long double along = ((x - n[0]) * cosl(turn) + (n[1] - y) * sinl(turn)) / n[2];
    const long double across = ((n[1] - y) * cosl(turn) - (x - n[0]) * sinl(turn)) / n[3];
    return along * along + across * across <= 1 + 1e-13L;
}

static bool in_polygon(const int64_t *n, size_t count, int64_t x, int64_t y)
{
    bool inside = false;
    for (size_t i = 0; i < count; i += 2) {
        const int64_t *a = n + i, *b = n + (i + 2) % count;
        const int64_t side = (x - a[0]) * (b[1] - a[1]) - (y - a[1]) * (b[0] - a[0]);
        inside ^= (a[1] <= y && y < b[1] && side >= 0) || (b[1] <= y && y < a[1] && side <= 0);
    }
    return inside;
}

UNIT_TEST(round_shapes_hold_the_oracles_pixels)
{
    for (size_t trial = 0; trial < TRIALS; trial++) {
        int64_t n[] = {random_tenths(trial, -6, WIDTH + 6), random_tenths(trial, -6, HEIGHT + 6),
                       random_tenths(trial, 0, 8), 0,
                       trial % 2 ? 150 * random_between(-30, 30) : random_between(-4000, 4000)};
        compare("circle", n, 3, in_ring);
        n[3] = n[2] + (trial % 4 ? random_tenths(trial, 1, 8) : 1);
        compare("annulus", n, 4, in_ring);
        n[2] += n[2] == 0;
        compare("ellipse", n, trial % 5 ? 5 : 4, in_ellipse);
    }
}

UNIT_TEST(polygons_hold_the_oracles_pixels)
{
    for (size_t trial = 0; trial < (size_t)5 * TRIALS; trial++) {
        int64_t n[16];
        const size_t count = 2 * (size_t)random_between(3, 8);
        const int64_t reach = random_between(0, 1) * random_between(0, REACH);
        for (size_t i = 0; i < count; i++)
            n[i] = random_tenths(trial, -reach, (i % 2 ? HEIGHT : WIDTH) + reach);
        compare("polygon", n, count, in_polygon);
    }
}

UNIT_TEST(triangles_round_a_point_tile_the_image)
{
    static const int64_t corners[] = {0, 0, 200, 0, 200, 160, 0, 160, 0, 0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const int64_t x = random_tenths(trial, 0, WIDTH), y = random_tenths(trial, 0, HEIGHT);
        tr_error error;
        tr_mask *covered = tr_mask_new(image, &error);
        for (const int64_t *c = corners; c < corners + 8; c += 2) {
            tr_regions *part = regions_of("polygon", (int64_t[]){c[0], c[1], c[2], c[3], x, y}, 6);
            assert_int_equal(tr_region_count_in(part->items, covered), 0);
            tr_region_fill(part->items, covered, true);
            tr_regions_unref(part);
        }
        assert_int_equal(tr_mask_count(covered, image), WIDTH * HEIGHT);
        tr_mask_unref(covered);
    }
}

/* The counts of lattice points in a circle are those of Gauss's circle problem. */
UNIT_TEST(areas_have_their_closed_forms)
{
    static const struct {
        const char *text;
        uint64_t area;
        bool is_cut;
    } cases[] = {
        {"circle:5,5,5", 81, false},
        {"circle:5,5,0", 1, false},
        {"circle:5.3,5,0.7", 2, false},
        {"circle:10000,10000,10000", 314159053, false},
        {"annulus:1000,1000,100,1000", 3141549 - 31417, false},
        {"ellipse:9,9,4,0,90", 9, false},
        {"circle:0,0,2097152", UINT64_C(1) << 32, true},
        {"circle:-2000000,-2000000,50", 0, true},
        {"rect:-2147483648,5,2147483647,1", 0, true},
        {"rect:65530,-1,2147483647,3", 12, true},
        {"polygon:-2e6,-2e6,2e6,2e6,-2e6,2e6", UINT64_C(65536) * 65535 / 2, true},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_regions *regions = regions_in(cases[i].text, (tr_rect){0, 0, 65536, 65536});
        assert_int_equal(regions->items->area, cases[i].area);
        assert_int_equal(regions->items->is_cut, cases[i].is_cut);
        tr_regions_unref(regions);
    }
}

/* Twenty times a pixel's distance from the cell's middle, in cells, is compared with the fill. */
static bool in_cell(const int64_t *n, size_t axis, int64_t cell, int64_t pixel)
{
    const int64_t start = n[axis] / 10, size = n[2 + axis] / 10, cells = n[4 + axis] / 10;
    const int64_t offset = 10 * ((2 * (pixel - start) + 1) * cells - (2 * cell + 1) * size);
    return offset >= -n[6] * size && offset < n[6] * size;
}

UNIT_TEST(grids_hold_the_oracles_pixels)
{
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const int64_t columns = random_between(1, 5), rows = random_between(1, 4);
        const int64_t n[] = {random_tenths(0, -3, 5),
                             random_tenths(0, -3, 5),
                             random_tenths(0, 5, 20),
                             random_tenths(0, 5, 20),
                             10 * columns,
                             10 * rows,
                             trial % 2 ? 10 : random_between(1, 10)};
        tr_regions *regions = regions_of("grid", n, n[6] == 10 ? 6 : 7);
        assert_int_equal(regions->count, columns * rows);
        for (int64_t i = 0; i < columns * rows; i++) {
            const char name[] = {
                'a', '_', (char)('1' + i / columns), '_', (char)('1' + i % columns), 0};
            assert_string_equal(regions->items[i].name, name);
            for (int64_t y = 0; y < HEIGHT; y++)
                for (int64_t x = 0; x < WIDTH; x++)
                    assert_int_equal(region_holds(&regions->items[i], x, y),
                                     in_cell(n, 0, i % columns, x) &&
                                         in_cell(n, 1, i / columns, y));
        }
        tr_regions_unref(regions);
    }
}

/* A circle of radius 1 about a pixel's corner holds the four pixels that meet there. */
UNIT_TEST(points_lie_in_reading_order)
{
    static const struct {
        const char *text;
        uint32_t count;
        int32_t percents[26];
    } cases[] = {
        {"points:5,1,0.2", 5, {20, 20, 80, 20, 50, 50, 20, 80, 80, 80}},
        {"points:9,1", 9, {10, 10, 50, 10, 90, 10, 10, 50, 50, 50, 90, 50, 10, 90, 50, 90, 90, 90}},
        {"points:13,1", 13, {10, 10, 50, 10, 90, 10, 30, 30, 70, 30, 10, 50, 50,
                             50, 90, 50, 30, 70, 70, 70, 10, 90, 50, 90, 90, 90}},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_regions *regions = regions_in(cases[i].text, (tr_rect){0, 0, 200, 100});
        assert_int_equal(regions->count, cases[i].count);
        assert_string_equal(regions->items[4].name, "a_5");
        for (size_t k = 0; k < regions->count; k++) {
            const int32_t *at = cases[i].percents + 2 * k;
            assert_true(
                tr_rect_equal(regions->items[k].box, (tr_rect){2 * at[0] - 1, at[1] - 1, 2, 2}));
        }
        tr_regions_unref(regions);
    }
}

UNIT_TEST(prints_one_form_that_reads_back)
{
    static const char *const cases[][2] = {
        {" CIRCLE : 1.50 , -0,\t+3e0 ", "circle:1.5,0,3"},
        {"Rect:-3,4.0,1e3,6", "rect:-3,4,1000,6"},
        {"annulus:1,2,0,0.30000000000000004", "annulus:1,2,0,0.30000000000000004"},
        {"ellipse:1,2,3,4,0", "ellipse:1,2,3,4,0"},
        {"polygon:0,0, 1e-7,5, 5,0", "polygon:0,0,1e-07,5,5,0"},
        {"grid:0,0,9,9,3,3", "grid:0,0,9,9,3,3"},
        {"points:9,4,.25", "points:9,4,0.25"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_error error;
        tr_outline typed, printed;
        tr_text text = {0};
        assert_true(tr_outline_parse(cases[i][0], &typed, &error));
        tr_outline_print(&typed, &text);
        assert_string_equal(text.data, cases[i][1]);
        assert_true(tr_outline_parse(text.data, &printed, &error));
        assert_memory_equal(typed.numbers, printed.numbers, typed.count * sizeof(double));
        tr_outline_clear(&typed);
        tr_outline_clear(&printed);
        tr_text_clear(&text);
    }
}

UNIT_TEST(refusals_name_the_cause)
{
    static const char *const cases[][2] = {
        {"", "is not a shape"},
        {"circles:1,2,3", "'circles' is not a shape"},
        {"circle", "takes X,Y,R, but has 0 numbers"},
        {"circle:1,2,3,", "'' is not a number"},
        {"circle:1,2,3px", "'3px' is not a number"},
        {"circle:1,nan,3", "'nan' is not a number"},
        {"circle:1,2,-3", "negative"},
        {"circle:3e6,2,3", "3000000 is beyond"},
        {"rect:0.5,0,1,1", "X and Y must be whole"},
        {"rect:0,0,0,1", "W and H"},
        {"annulus:0,0,5,5", "less than R1"},
        {"ellipse:0,0,5,-1", "negative"},
        {"polygon:0,0,1,1", "at least 3 points, but has 2"},
        {"polygon:0,0,1,1,2,2,3", "an X and a Y"},
        {"grid:0,0,1000,1000,400,400", "at most 100000 cells"},
        {"grid:0,0,3,3,4,1", "at least one pixel"},
        {"grid:0,0,9,9,1.5,1", "whole numbers"},
        {"grid:0,0,9,9,3,3,50", "FILL"},
        {"points:7,3", "5, 9 or 13"},
        {"points:9,3,10", "MARGIN"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_error error;
        tr_outline outline;
        assert_false(tr_outline_parse(cases[i][0], &outline, &error));
        assert_int_equal(error.kind, TR_ERROR_USAGE);
        assert_says(error.message, cases[i][1]);
        assert_null(outline.numbers);
    }
}

UNIT_TEST(limits_are_kept)
{
    tr_error error;
    tr_outline outline;
    tr_text comb = {0};
    for (int32_t i = 0; i < TR_MAX_VERTICES; i++)
        tr_text_printf(&comb, "%s%d,%d", i ? "," : "polygon:", i, i % 2 * 100000);
    assert_true(tr_outline_parse(comb.data, &outline, &error));
    tr_regions *regions = regions_in("grid:0,0,1000,100,1000,100", image);
    assert_false(
        tr_outline_add_regions(&outline, "b", (tr_rect){0, 0, 65536, 65536}, regions, &error));
    assert_says(error.message, "more than 50000000 runs");
    /* Its teeth outside a narrow image cost nothing, so only the count of regions is in the way. */
    assert_false(tr_outline_add_regions(&outline, "b", (tr_rect){0, 0, 4, 4096}, regions, &error));
    assert_says(error.message, "more than 100000 regions");
    tr_outline_clear(&outline);
    tr_text_append(&comb, ",0,0");
    assert_false(tr_outline_parse(comb.data, &outline, &error));
    assert_says(error.message, "at most 100000 points");
    tr_text_clear(&comb);
    tr_regions_unref(regions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_shapes_hold_the_oracles_pixels),
        cmocka_unit_test(polygons_hold_the_oracles_pixels),
        cmocka_unit_test(triangles_round_a_point_tile_the_image),
        cmocka_unit_test(areas_have_their_closed_forms),
        cmocka_unit_test(grids_hold_the_oracles_pixels),
        cmocka_unit_test(points_lie_in_reading_order),
        cmocka_unit_test(prints_one_form_that_reads_back),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(limits_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
