/* The sums behind a beam, and the split of a flat frame's variance. */
#include "trial.h"

#include "numerics/order.h"
#include "operations/moments.h"

#include <math.h>
#include <stdlib.h>

enum {
    SUMS = 7,
};

static double random_share(scene *made)
{
    return random_below(&made->random, 1000003) / 1000003.0;
}

/* In measured values. Some rectangles stick out of the region, and some hold all of it. */
static tr_moments_settings random_area(scene *made, tr_rect region, const summary *all)
{
    tr_moments_settings area = tr_moments_over(region);
    if (random_below(&made->random, 4)) {
        const double turn = 2 * M_PI * random_share(made);
        area.x = region.x + region.width * random_share(made);
        area.y = region.y + region.height * random_share(made);
        area.cosine = cos(turn);
        area.sine = sin(turn);
        area.half_length = 0.7 + region.width * random_share(made);
        area.half_width = 0.7 + region.height * random_share(made) / 2;
    }
    if (all->count > 0 && random_below(&made->random, 2)) {
        const double share = random_share(made);
        const double limit = all->min * (1 - share) + all->max * share;
        *(random_below(&made->random, 2) ? &area.low : &area.high) =
            limit - 1e-7 * fabs(limit) - 1e-60;
        area.offset = limit;
    }
    return area;
}

/* Adds a shaded background, and a test for hot pixels that many of a random scene's fail. */
static void add_faults(scene *made, tr_rect region, const summary *all, tr_moments_settings *area)
{
    const double range = all->max - all->min, width = region.width, height = region.height;
    if (all->count == 0 || !(range < 1e100) || !(range > 1e-6 * fabs(all->max)) ||
        random_below(&made->random, 2))
        return;
    area->slope_x = range * (random_share(made) - 0.5) / width;
    area->slope_y = range * (random_share(made) - 0.5) / height;
    area->bend_xx = range * (random_share(made) - 0.5) / width / width;
    area->bend_xy = range * (random_share(made) - 0.5) / width / height;
    area->bend_yy = range * (random_share(made) - 0.5) / height / height;
    area->hot_least = range * random_share(made) / 2;
    area->lit = area->hot_least * random_share(made);
    area->hot_share = random_share(made);
    area->first_x = (uint32_t)region.x;
    area->end_x = (uint32_t)region.x + region.width;
}

static long double level_at(const scene *made, const tr_moments_settings *area, int64_t x,
                            int64_t y)
{
    const long double dx = x - (long double)area->x, dy = y - (long double)area->y;
    const long double shading = area->slope_x * dx + area->slope_y * dy + area->bend_xx * dx * dx +
                                area->bend_xy * dx * dy + area->bend_yy * dy * dy;
    const long double level = value_at(made, x, y) - shading, weight = level - area->offset;
    double neighbours[4];
    size_t count = 0;
    for (int64_t at = TR_MAX(x - 2, area->first_x); at <= x + 2 && at < area->end_x; at++)
        if (at != x && !isnan(value_at(made, at, y)))
            neighbours[count++] = (double)value_at(made, at, y);
    if (count < 2 || !(weight > area->hot_least))
        return level;
    tr_sort_rising(neighbours, count);
    const long double second = neighbours[count - 2] - shading;
    return second - area->offset < fmaxl(area->lit, area->hot_share * weight) ? second : level;
}

static bool run_on_device(trial *test, tr_moments_settings area,
                          tr_moments_accumulator *accumulator, double *divisor)
{
    tr_error error;
    tr_timing timing = {0};
    tr_job job;
    bool done = trial_open_job(test, &timing, &job, &error);
    *divisor = tr_job_divisor(&job);
    area.low = fmax(area.low * *divisor, tr_moments_over(job.region).low);
    area.high = fmin(area.high * *divisor, tr_moments_over(job.region).high);
    double *const scaled[] = {&area.offset,  &area.slope_x, &area.slope_y,   &area.bend_xx,
                              &area.bend_xy, &area.bend_yy, &area.hot_least, &area.lit};
    for (size_t i = 0; i < TR_COUNT(scaled); i++)
        *scaled[i] *= *divisor;
    done = done && tr_gather_moments(test->device, &job, &area, accumulator, &error);
    tr_image_unref(job.correction);
    if (!done)
        trial_fail(test, "%s", error.message);
    return done;
}

void check_moments(trial *test)
{
    const tr_rect region = test->region;
    const summary all = summarise(test->scene, region);
    tr_moments_settings area = random_area(test->scene, region, &all);
    add_faults(test->scene, region, &all, &area);
    long double wanted[SUMS] = {0}, sizes[SUMS] = {0};
    uint64_t count = 0, holes = 0;
    FOR_PIXELS(x, y, region)
    {
        const long double dx = x - (long double)area.x, dy = y - (long double)area.y;
        const long double value = level_at(test->scene, &area, x, y), weight = value - area.offset;
        if (fabsl(dx * area.cosine + dy * area.sine) > area.half_length ||
            fabsl(dy * area.cosine - dx * area.sine) > area.half_width)
            continue;
        holes += isnan(value) != 0;
        if (!(value >= area.low && value <= area.high))
            continue;
        const long double factors[SUMS] = {1, weight, dx, dy, dx * dx, dy * dy, dx * dy};
        for (size_t i = 0; i < SUMS; i++) {
            wanted[i] += weight * factors[i];
            sizes[i] += (fabsl(weight) + 1e-3L * fabsl(value)) *
                        (i == 1 ? fabsl(weight) + 1e-3L * fabsl(value) : fabsl(factors[i]));
        }
        count++;
    }
    tr_moments_accumulator got;
    double divisor;
    if (!run_on_device(test, area, &got, &divisor))
        return;
    if (got.count != count || got.holes != holes)
        trial_fail(test, "%g pixels and %g holes, not %g and %g", (double)got.count,
                   (double)got.holes, (double)count, (double)holes);
    const double sums[SUMS] = {got.sum, got.squares / divisor, got.x, got.y, got.xx, got.yy,
                               got.xy};
    for (size_t i = 0; i < SUMS; i++)
        if (sizes[i] < 1e300L &&
            !(fabsl(sums[i] / divisor - wanted[i]) <= 1e-9L * sizes[i] + 1e-300L))
            trial_fail(test, "sum %zu is %.17g, not %.17Lg", i, sums[i] / divisor, wanted[i]);
}

/* What is left of each pixel after its column's and its row's means. */
void check_uniformity(trial *test)
{
    const tr_rect region = test->region;
    const summary all = summarise(test->scene, region);
    const long double m = region.height, n = region.width;
    tr_result *result = trial_run(test);
    const bool full = all.count == tr_rect_area(region) && m * n > m + n;
    if (expect_rows(test, result, 1) && full && all.sd < 1e100L) {
        long double *columns = allocate(region.width + region.height, sizeof *columns);
        long double *rows = columns + region.width, squares = 0;
        FOR_PIXELS(x, y, region)
        {
            columns[x - region.x] += value_at(test->scene, x, y) / m;
            rows[y - region.y] += value_at(test->scene, x, y) / n;
        }
        FOR_PIXELS(x, y, region)
        {
            const long double rest = value_at(test->scene, x, y) - columns[x - region.x] -
                                     rows[y - region.y] + all.sum / (m * n);
            squares += rest * rest;
        }
        free(columns);
        expect_cell(test, result, 0, "pixel_sd", sqrtl(squares / (m * n - m - n)),
                    1e-4L * all.sd + 1e-12L * all.size / (m * n));
    }
    tr_result_unref(result);
}
