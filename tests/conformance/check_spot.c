#include "trial.h"

#include <math.h>
#include <stdlib.h>

static void check_mask(trial *test, const tr_image *mask, tr_rect box, const spot_pixel *found,
                       size_t count)
{
    if (!mask || mask->info.width != box.width || mask->info.height != box.height) {
        trial_fail(test, "the mask is not the size of the spot");
        return;
    }
    double all = 0, right = 0;
    FOR_PIXELS(x, y, tr_image_bounds(mask))
    {
        all += tr_image_sample(mask, x, y, 0);
    }
    for (size_t i = 0; i < count; i++)
        right += tr_image_sample(mask, found[i].x - box.x, found[i].y - box.y, 0);
    if (all != (double)count || right != all)
        trial_fail(test, "the mask has %g pixels, %g of them among the %zu", all, right, count);
}

static void check_pixels(trial *test, const tr_result *result, const spot_pixel *found,
                         size_t count)
{
    summary wanted = {.count = count};
    long double sum_x = 0, sum_y = 0;
    spot_pixel low = {INT32_MAX, INT32_MAX}, high = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const long double value = value_at(test->scene, found[i].x, found[i].y);
        wanted.sum += value;
        wanted.size += fabsl(value);
        sum_x += value * found[i].x;
        sum_y += value * found[i].y;
        low = (spot_pixel){TR_MIN(low.x, found[i].x), TR_MIN(low.y, found[i].y)};
        high = (spot_pixel){TR_MAX(high.x, found[i].x), TR_MAX(high.y, found[i].y)};
    }
    expect_sum(test, result, 0, &wanted);
    if (count == 0) {
        expect_cell(test, result, 0, "centroid_x", NAN, 0);
        expect_cell(test, result, 0, "left", NAN, 0);
        return;
    }
    const tr_rect box = {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    expect_cell(test, result, 0, "left", box.x, 0);
    expect_cell(test, result, 0, "top", box.y, 0);
    expect_cell(test, result, 0, "width", box.width, 0);
    expect_cell(test, result, 0, "height", box.height, 0);
    if (wanted.size > 0 && fabsl(wanted.sum) == wanted.size) {
        expect_cell(test, result, 0, "centroid_x", sum_x / wanted.sum, 1e-9 * (high.x + 1));
        expect_cell(test, result, 0, "centroid_y", sum_y / wanted.sum, 1e-9 * (high.y + 1));
    }
    if (test->for_display)
        check_mask(test, result->mask, box, found, count);
}

void check_spot(trial *test)
{
    scene *made = test->scene;
    const tr_rect region = test->region;
    const summary all = summarise(made, region);
    spot_pixel start = {all.count ? all.max_x : region.x, all.count ? all.max_y : region.y};
    double above = all.count ? all.min / 2 + all.max / 2 : 0;
    if (made->slack > 0 || random_below(&made->random, 2)) {
        if (random_below(&made->random, 2))
            start = (spot_pixel){region.x + (int32_t)random_below(&made->random, region.width),
                                 region.y + (int32_t)random_below(&made->random, region.height)};
        above = threshold_near(made, all.count && random_below(&made->random, 2) ? all.min : above);
        GIVE(test, "at", start.x, start.y);
        GIVE(test, "above", above);
    }
    test->for_display = random_below(&made->random, 4);
    tr_result *result = trial_run(test);
    spot_pixel *found = allocate(tr_rect_area(region), sizeof *found);
    if (expect_rows(test, result, 1))
        check_pixels(test, result, found, flood(made, region, start, above, found));
    free(found);
    tr_result_unref(result);
}
