/* Masks in the reductions to which a pixel's place matters. */
#include "masked.h"

#include "operations/moments.h"

#include <math.h>
#include <stdlib.h>

static long double whole_sum(tr_wide_sum sum)
{
    return (long double)sum.rounded + sum.rest;
}

/* A path that jumps about and turns at every step, and often is far wider than the image. */
void check_masked_line(masked_trial *run)
{
    enum {
        STEPS = 24
    };
    static const double directions[][2] = {{0, 1},      {-1, 0},     {0.6, 0.8},
                                           {-0.8, 0.6}, {1e-12, -1}, {0.28, -0.96}};
    const tr_rect region = run->job.region;
    const uint32_t width = 1 + random_below(run->random, random_below(run->random, 2) ? 6 : 300);
    const tr_line_settings line = {.middle = (width - 1) / 2.0,
                                   .left = region.x,
                                   .top = region.y,
                                   .right = region.x + (region.width - 1.0),
                                   .bottom = region.y + (region.height - 1.0),
                                   .tolerance = 1e-9,
                                   .steps = STEPS,
                                   .width = width};
    double centres[STEPS][4];
    for (size_t step = 0; step < STEPS; step++) {
        const double *direction = directions[random_below(run->random, TR_COUNT(directions))];
        centres[step][0] = region.x - 2 + random_below(run->random, 2 * region.width + 8) / 2.0;
        centres[step][1] = region.y - 2 + random_below(run->random, 2 * region.height + 8) / 2.0;
        centres[step][2] = direction[0];
        centres[step][3] = direction[1];
    }
    tr_stats_accumulator got[STEPS] = {0};
    succeeded(run, run->backend->line(run->device, &run->job, &line, (const double *)centres, got,
                                      &run->error));
    for (size_t step = 0; step < STEPS; step++) {
        summary wanted = {0};
        uint32_t inside = 0;
        for (uint32_t i = 0; i < width; i++)
            inside += add_line_point(
                &run->seen, region, centres[step][0] + (i - line.middle) * centres[step][2],
                centres[step][1] + (i - line.middle) * centres[step][3], &wanted);
        expect_near(run, "count", step, got[step].count, wanted.count, 0);
        expect_near(run, "skipped", step, got[step].skipped, inside - wanted.count, 0);
        expect_near(run, "sum", step, whole_sum(got[step].sum), wanted.sum, 1e-9L * wanted.size);
    }
}

void check_masked_radial(masked_trial *run)
{
    const tr_rect region = run->job.region;
    tr_rings rings = {.x = region.x + 0.25 + random_below(run->random, region.width)};
    rings.y = region.y + (double)random_below(run->random, region.height);
    rings.count = (uint32_t)hypot(region.width, region.height) + 2;
    rings.with_spread = random_below(run->random, 3) == 0;
    summary *wanted = allocate(rings.count, sizeof *wanted);
    FOR_PIXELS(x, y, region)
    {
        add_value(&wanted[lroundl(hypotl(x - rings.x, y - rings.y))], value_at(&run->seen, x, y));
    }
    tr_stats_accumulator *got = allocate(rings.count, sizeof *got);
    succeeded(run, run->backend->radial(run->device, &run->job, &rings, got, &run->error));
    uint64_t visited = 0;
    for (size_t ring = 0; ring < rings.count; ring++) {
        expect_total(run, ring, got[ring].count, whole_sum(got[ring].sum), &wanted[ring]);
        visited += got[ring].count + got[ring].skipped;
    }
    expect_near(run, "visited", 0, visited, tr_rect_area(region), 0);
    free(got);
    free(wanted);
}

void check_masked_spot(masked_trial *run)
{
    const tr_rect region = run->job.region;
    const size_t area = tr_rect_area(region);
    const double least = random_below(run->random, 2) ? -1e300 : some_threshold(run);
    const tr_spot_settings settings = {.least = tr_job_threshold(&run->job, least),
                                       .x = region.x,
                                       .y = region.y,
                                       .width = region.width,
                                       .height = region.height,
                                       .start = random_below(run->random, area)};
    const spot_pixel start = {region.x + (int32_t)(settings.start % region.width),
                              region.y + (int32_t)(settings.start / region.width)};
    spot_pixel *found = allocate(area, sizeof *found);
    const size_t count = flood(&run->seen, region, start, nextafter(least, -INFINITY), found);
    uint8_t *in_spot = allocate(area, 1);
    tr_spot_accumulator got = {0};
    succeeded(run,
              run->backend->spot(run->device, &run->job, &settings, &got, in_spot, &run->error));
    summary wanted = {0};
    for (size_t i = 0; i < count; i++) {
        add_value(&wanted, value_at(&run->seen, found[i].x, found[i].y));
        expect_near(run, "the spot's pixel", i,
                    in_spot[(size_t)(found[i].y - region.y) * region.width + found[i].x - region.x],
                    1, 0);
    }
    expect_total(run, 0, got.count, whole_sum(got.sum), &wanted);
    expect_near(run, "skipped", 0, got.skipped, area - count, 0);
    free(in_spot);
    free(found);
}

/* Not yet of unit length. Heights come from the scene without its mask. */
static void normal_at(const masked_trial *run, const tr_normal_settings *settings, int32_t x,
                      int32_t y, long double normal[3])
{
    const scene *made = run->test->scene;
    const tr_image_info *info = &made->image->info;
    if (settings->as_map) {
        for (uint32_t part = 0; part < 3; part++)
            normal[part] = (long double)tr_image_sample(made->image, x, y, part) - settings->centre;
        return;
    }
    const int32_t left = TR_MAX(x - 1, 0), right = TR_MIN(x + 1, (int32_t)info->width - 1);
    const int32_t up = TR_MAX(y - 1, 0), down = TR_MIN(y + 1, (int32_t)info->height - 1);
    const long double scale = settings->slope_x * run->divisor;
    normal[0] = scale * ((long double)value_at(made, left, y) - value_at(made, right, y)) /
                TR_MAX(right - left, 1);
    normal[1] = scale * ((long double)value_at(made, x, down) - value_at(made, x, up)) /
                TR_MAX(down - up, 1);
    normal[2] = isnan(value_at(made, x, y)) ? NAN : 1;
}

static void expect_normals(masked_trial *run, const tr_normal_settings *settings, size_t index,
                           tr_rect line, const tr_normal_accumulator *got)
{
    long double wanted[3] = {0};
    uint64_t count = 0;
    FOR_PIXELS(x, y, line)
    {
        long double normal[3];
        normal_at(run, settings, x, y, normal);
        const long double length = hypotl(hypotl(normal[0], normal[1]), normal[2]);
        if (!tr_mask_holds(run->job.mask, x, y) || !isfinite(length) ||
            length * length < settings->least_square)
            continue;
        for (size_t part = 0; part < 3; part++)
            wanted[part] += normal[part] / length;
        count++;
    }
    expect_near(run, "count", index, got->count, count, 0);
    expect_near(run, "skipped", index, got->skipped, tr_rect_area(line) - count, 0);
    if (got->off_unit > count)
        trial_fail(run->test, "masked texels are counted as far from unit length");
    const double sums[] = {got->x, got->y, got->z};
    for (size_t part = 0; part < 3; part++)
        expect_near(run, "a part of normal", index, sums[part], wanted[part], 1e-6L * count);
}

void check_masked_normal(masked_trial *run)
{
    const tr_image_info *info = &run->job.image->info;
    const double centre = info->full_scale / 2, unit = centre * centre,
                 scale = 0.003 / run->divisor;
    const tr_normal_settings settings =
        info->channels >= 3 && !run->job.mix.linear && random_below(run->random, 3)
            ? (tr_normal_settings){.centre = centre,
                                   .unit_square = unit,
                                   .least_square = 0.01 * unit,
                                   .short_square = 0.8 * unit,
                                   .long_square = 1.2 * unit,
                                   .as_map = true}
            : (tr_normal_settings){.slope_x = scale, .slope_y = scale};
    const tr_axis axis = random_below(run->random, 3);
    const uint32_t lines = line_count(run->job.region, axis);
    tr_normal_accumulator *got = allocate(lines, sizeof *got);
    succeeded(run, run->backend->normal(run->device, &run->job, &settings, axis, got, &run->error));
    for (uint32_t index = 0; index < lines; index++)
        expect_normals(run, &settings, index, line_of(run->job.region, axis, index), &got[index]);
    free(got);
}

void check_masked_moments(masked_trial *run)
{
    const tr_rect region = run->job.region;
    const tr_moments_settings settings = tr_moments_over(region);
    summary wanted = {0}, by_x = {0};
    FOR_PIXELS(x, y, region)
    {
        add_value(&wanted, value_at(&run->seen, x, y));
        add_value(&by_x, value_at(&run->seen, x, y) * (x - (long double)settings.x));
    }
    tr_moments_accumulator got = {0};
    succeeded(run, run->backend->moments(run->device, &run->job, &settings, &got, &run->error));
    expect_near(run, "count", 0, got.count, wanted.count, 0);
    expect_near(run, "holes", 0, got.holes, tr_rect_area(region) - wanted.count, 0);
    expect_near(run, "visited", 0, got.visited, tr_rect_area(region), 0);
    expect_near(run, "sum", 0, got.sum / run->divisor, wanted.sum, 1e-9L * wanted.size);
    expect_near(run, "moment", 0, got.x / run->divisor, by_x.sum, 1e-9L * by_x.size);
}
