/* Regions and masks are written, and read back as the same pixels. */
#include "region_checks.h"

#include "base/memory.h"
#include "formats/regions/region_file.h"
#include "formats/regions/region_save.h"
#include "model/outline.h"
#include "sources/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static tr_error error;
static char folder[] = "/tmp/transect-regions-XXXXXX";

static void add(tr_regions *regions, const char *name, const char *shape, tr_rect bounds)
{
    tr_outline outline;
    assert_true(tr_outline_parse(shape, &outline, &error));
    assert_true(tr_outline_add_regions(&outline, name, bounds, regions, &error));
    tr_outline_clear(&outline);
}

/* Releases the regions. */
static void assert_survive(tr_regions *regions, tr_rect bounds, const char *path)
{
    assert_true(tr_save_rois(regions, path, &error));
    assert_true(tr_rois_may_replace(path));
    tr_region_file *file;
    tr_regions *read = tr_regions_new(&error);
    assert_true(tr_region_file_read(path, &file, &error));
    assert_true(tr_region_file_add_regions(file, bounds, read, &error));
    assert_int_equal(read->count, regions->count);
    for (uint32_t i = 0; i < read->count; i++) {
        const tr_region *got = &read->items[i], *wanted = &regions->items[i];
        assert_string_equal(got->name, wanted->name);
        assert_false(got->is_cut);
        assert_int_equal(tr_region_run_count(got), tr_region_run_count(wanted));
        for (size_t k = 0; k < tr_region_run_count(got); k++) {
            const tr_pixel_run a = tr_region_run(got, k), b = tr_region_run(wanted, k);
            assert_memory_equal(&a, &b, sizeof a);
        }
    }
    tr_region_file_free(file);
    tr_regions_unref(read);
    tr_regions_unref(regions);
    assert_int_equal(unlink(path), 0);
}

static double tenths(int64_t low, int64_t high)
{
    return (double)random_between(10 * low, 10 * high) / 10;
}

UNIT_TEST(every_outline_survives)
{
    const tr_rect bounds = {0, 0, 60, 50};
    for (int32_t trial = 0; trial < 100; trial++) {
        tr_regions *regions = tr_regions_new(&error);
        const double x = tenths(0, 59), y = tenths(0, 49);
        char shape[200];
        snprintf(shape, sizeof shape, "circle:%g,%g,%g", x, y, tenths(1, 20));
        add(regions, "Zelle ü 😀", shape, bounds);
        snprintf(shape, sizeof shape, "annulus:%g,%g,%g,%g", x, y, tenths(0, 8), tenths(9, 20));
        add(regions, "sky/left", shape, bounds);
        snprintf(shape, sizeof shape, "ellipse:%g,%g,%g,1,%g", x, y, tenths(1, 30), tenths(0, 180));
        add(regions, "thin.roi", shape, bounds);
        snprintf(shape, sizeof shape, "polygon:-5,-5,70,%g,%g,%g,%g,60,%g,%g", tenths(0, 20), x, y,
                 tenths(0, 59), tenths(0, 59), tenths(0, 49));
        add(regions, "crossed", shape, bounds);
        add(regions, "well", "grid:3,4,50,40,3,2,0.7", bounds);
        add(regions, "point", "points:5,3", bounds);
        assert_survive(regions, bounds, "RoiSet.zip");
    }
}

UNIT_TEST(scattered_pixels_survive_near_and_far)
{
    for (uint32_t trial = 0; trial < 300; trial++) {
        const uint32_t left = trial % 3 * 32760, side = 2 + trial % 13;
        tr_region region = {.name = tr_copy_string("dust", &error)};
        for (uint32_t i = 0; i < side * side; i++)
            if (i == 0 || random_between(0, 9) <= trial % 10)
                assert_true(tr_region_add_run(&region, (tr_pixel_run){left + i % side, i / side, 1},
                                              &error));
        tr_regions *regions = tr_regions_new(&error);
        assert_true(tr_regions_add(regions, &region, &error));
        assert_survive(regions, (tr_rect){0, 0, 70000, 20}, "one.roi");
    }
}

UNIT_TEST(what_imagej_cannot_hold_is_refused)
{
    static const char *const cases[][4] = {
        {"a", "rect:0,0,2,2", "set.txt", "only from a .roi or a .zip"},
        {"a", "grid:0,0,4,4,2,1", "a.roi", "there are 2"},
        {"a", "circle:50,50,2", "set.zip", "'a' holds no pixel"},
        {"a", "grid:0,0,300,300,255,257", "set.zip", "at most 65534"},
        {"../a", "rect:0,0,2,2", "set.zip", "rename"},
        {"._a", "rect:0,0,2,2", "set.zip", "rename"},
        {"\xff", "rect:0,0,2,2", "set.zip", "UTF-8"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_regions *regions = tr_regions_new(&error);
        add(regions, cases[i][0], cases[i][1], (tr_rect){0, 0, 9, 9});
        assert_false(tr_save_rois(regions, cases[i][2], &error));
        assert_says(error.message, cases[i][3]);
        assert_int_not_equal(access(cases[i][2], F_OK), 0);
        tr_regions_unref(regions);
    }
}

UNIT_TEST(a_mask_is_a_png)
{
    tr_mask *mask = tr_mask_new((tr_rect){60, 1, 20, 5}, &error);
    tr_mask_fill(mask, (tr_rect){62, 2, 5, 3}, true);
    assert_true(tr_save_mask(mask, 91, 7, "mask.png", &error));
    tr_source *source = tr_source_open("mask.png", &(tr_load_options){0}, NULL, &error);
    assert_non_null(source);
    tr_image *image = tr_source_read(source, 0, NULL, &error);
    assert_true(tr_rect_equal(tr_image_bounds(image), (tr_rect){0, 0, 91, 7}));
    for (uint32_t y = 0; y < 7; y++)
        for (uint32_t x = 0; x < 91; x++)
            assert_true(tr_image_sample(image, x, y, 0) ==
                        (x >= 62 && x < 67 && y >= 2 && y < 5 ? 255 : 0));
    assert_false(tr_rois_may_replace("mask.png"));
    tr_image_unref(image);
    tr_source_close(source);
    tr_mask_unref(mask);
    assert_int_equal(unlink("mask.png"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_outline_survives),
        cmocka_unit_test(scattered_pixels_survive_near_and_far),
        cmocka_unit_test(what_imagej_cannot_hold_is_refused),
        cmocka_unit_test(a_mask_is_a_png),
    };
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
