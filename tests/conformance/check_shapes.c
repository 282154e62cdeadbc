#include "trial.h"

#include <math.h>
#include <stdlib.h>

/* Whole, half and any numbers, now and then outside the image. */
static double some_coordinate(scene *made, uint32_t size)
{
    const double whole =
        (double)random_below(&made->random, size + size / 4 + 2) - (size + 7) / 8.0;
    const uint32_t kind = random_below(&made->random, 4);
    return kind < 2 ? floor(whole) : kind == 2 ? floor(whole) + 0.5 : whole + 0.377;
}

static tr_point some_point(scene *made)
{
    const double x = some_coordinate(made, made->image->info.width);
    return (tr_point){x, some_coordinate(made, made->image->info.height)};
}

void check_line_profile(trial *test)
{
    struct {
        tr_point from, to;
        uint32_t width;
    } line;
    line.from = some_point(test->scene);
    line.to = some_point(test->scene);
    line.width = 1 + random_below(&test->scene->random, 6);
    if (random_below(&test->scene->random, 4) == 0)
        line.to.y = line.from.y;
    GIVE(test, "line", line.from.x, line.from.y, line.to.x, line.to.y);
    GIVE(test, "width", line.width);
    const long double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    const long double length = hypotl(dx, dy);
    /* A length that is a half in decimals is one in doubles too, but may miss it in more digits. */
    const uint32_t steps = (uint32_t)round((double)length) + 1;
    tr_result *result = trial_run(test);
    for (uint32_t step = 0; expect_rows(test, result, steps) && step < steps; step++) {
        const long double part = steps > 1 ? (long double)step / (steps - 1) : 0;
        const long double x = line.from.x + part * dx, y = line.from.y + part * dy;
        summary wanted = {0};
        for (uint32_t i = 0; i < line.width; i++) {
            const long double side = i - (line.width - 1) / 2.0L;
            add_line_point(test->scene, test->region, length > 0 ? x + side * dy / length : x,
                           length > 0 ? y - side * dx / length : y + side, &wanted);
        }
        expect_cell(test, result, step, "distance", part * length, 1e-9);
        expect_cell(test, result, step, "x", x, 1e-9);
        expect_cell(test, result, step, "y", y, 1e-9);
        expect_cell(test, result, step, "count", wanted.count, 0);
        expect_cell(test, result, step, "mean", wanted.sum / wanted.count, 1e-9L * wanted.size);
    }
    tr_result_unref(result);
}

void check_radial_profile(trial *test)
{
    const scene *made = test->scene;
    const tr_point centre = some_point(test->scene);
    GIVE(test, "radial", centre.x, centre.y);
    const size_t most = 2 * ((size_t)made->image->info.width + made->image->info.height) + 8;
    summary *rings = allocate(most, sizeof *rings);
    size_t count = 0;
    FOR_PIXELS(x, y, test->region)
    {
        const size_t ring = (size_t)roundl(hypotl(x - centre.x, y - centre.y));
        count = TR_MAX(count, ring + 1);
        if (isnan(value_at(made, x, y)))
            continue;
        const double value = value_at(made, x, y);
        rings[ring].min = rings[ring].count ? fmin(rings[ring].min, value) : value;
        rings[ring].max = rings[ring].count ? fmax(rings[ring].max, value) : value;
        rings[ring].count++;
        rings[ring].sum += value_at(made, x, y);
        rings[ring].size += fabs(value_at(made, x, y));
    }
    const bool spread = random_below(&test->scene->random, 3) == 0;
    GIVE(test, "spread", spread);
    tr_result *result = trial_run(test);
    for (size_t ring = 0; expect_rows(test, result, count) && ring < count; ring++) {
        expect_cell(test, result, ring, "radius", ring, 0);
        expect_sum(test, result, ring, &rings[ring]);
        for (int high = 0; spread && rings[ring].count > 0 && high < 2; high++) {
            const double wanted = high ? rings[ring].max : rings[ring].min;
            expect_cell(test, result, ring, high ? "max" : "min", wanted,
                        made->slack * fabs(wanted));
        }
    }
    free(rings);
    tr_result_unref(result);
}
