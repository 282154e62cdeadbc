/* Light weighed by solid angle. The oracle takes each pixel's angle by its projection's inverse,
 * and its solid angle from the slope of that. */
#include "masked.h"

#include "backends/glare.h"

#include <math.h>
#include <string.h>

enum {
    REGIONS = 5,
};

static long double angle_at(tr_projection projection, long double distance)
{
    switch (projection) {
    case TR_PROJECTION_EQUIDISTANT:
        return distance;
    case TR_PROJECTION_EQUISOLID:
        return 2 * asinl(distance / 2);
    case TR_PROJECTION_ORTHOGRAPHIC:
        return asinl(fminl(distance, 1));
    case TR_PROJECTION_STEREOGRAPHIC:
        return 2 * atanl(distance / 2);
    default:
        return atanl(distance);
    }
}

static long double distance_of(const tr_lens *lens, long double x, long double y)
{
    return hypotl((x - lens->x) * lens->step_x, (y - lens->y) * lens->step_y);
}

/* Half the cross product of the diagonals between the corners' rays, in square steps. */
static long double between_corners(const tr_lens *lens, int32_t x, int32_t y)
{
    long double z[4];
    for (int i = 0; i < 4; i++)
        z[i] = cosl(
            angle_at(lens->projection, distance_of(lens, x + (i & 1) - 0.5L, y + (i >> 1) - 0.5L)));
    return hypotl(1, hypotl((z[1] + z[3] - z[0] - z[2]) / 2 / lens->step_x,
                            (z[2] + z[3] - z[0] - z[1]) / 2 / lens->step_y));
}

/* sin θ dθ / (r dr). */
static long double solid_angle_at(const tr_lens *lens, int32_t x, int32_t y)
{
    if (lens->projection == TR_PROJECTION_ORTHOGRAPHIC)
        return between_corners(lens, x, y);
    const long double r = distance_of(lens, x, y), step = 1e-6L;
    const long double slope =
        (angle_at(lens->projection, r + step) - angle_at(lens->projection, r - step)) / (2 * step);
    return r > 0 ? sinl(angle_at(lens->projection, r)) / r * slope : 1;
}

static void expect_region(masked_trial *run, const tr_lens *lens, const tr_glare_settings *settings,
                          double beyond, size_t index, const tr_region *region,
                          const tr_glare_accumulator *got)
{
    summary sums[6] = {{0}};
    uint64_t excess = 0;
    uint32_t top = UINT32_MAX, bottom = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run next = tr_region_run(region, i);
        for (int32_t x = (int32_t)next.x, y = (int32_t)next.y; x < (int32_t)(next.x + next.length);
             x++) {
            const long double value = value_at(&run->seen, x, y);
            if (value >= beyond) {
                excess++;
                top = TR_MIN(top, next.y);
                bottom = next.y;
            }
            if (!(value < beyond))
                continue;
            const long double solid_angle = solid_angle_at(lens, x, y);
            const long double cosine =
                fmaxl(cosl(angle_at(lens->projection, distance_of(lens, x, y))), 0);
            const long double flux =
                (settings->gain * run->divisor * value + settings->offset) * solid_angle;
            const long double terms[] = {
                solid_angle, solid_angle * cosine, flux, flux * cosine, flux * x, flux * y};
            for (size_t k = 0; k < TR_COUNT(terms); k++)
                add_value(&sums[k], terms[k]);
        }
    }
    /* The cosine's series is off by a fixed amount, also where the cosine is nearly 0. */
    expect_near(run, "solid_angle", index, got->solid_angle, sums[0].sum, 1e-8L * sums[0].size);
    expect_near(run, "projected", index, got->projected, sums[1].sum, 1e-8L * sums[0].size);
    expect_near(run, "flux", index, got->flux, sums[2].sum, 1e-8L * sums[2].size);
    expect_near(run, "illuminance", index, got->illuminance, sums[3].sum, 1e-8L * sums[2].size);
    expect_near(run, "sum_x", index, got->sum_x, sums[4].sum, 1e-8L * sums[4].size);
    expect_near(run, "sum_y", index, got->sum_y, sums[5].sum, 1e-8L * sums[5].size);
    expect_near(run, "count", index, got->count, sums[0].count, 0);
    expect_near(run, "excess", index, got->excess, excess, 0);
    expect_near(run, "visited", index, got->visited, region->area, 0);
    expect_near(run, "top", index, got->top, top, 0);
    expect_near(run, "bottom", index, got->bottom, bottom, 0);
}

/* The job's region, an empty one, and three of ever longer runs; each as far as it is in view. */
static bool add_regions(masked_trial *run, const tr_lens *lens, tr_regions *regions)
{
    static const uint32_t longest[REGIONS] = {[2] = 3, 40, 3000};
    const tr_rect box = run->job.region;
    bool done = true;
    for (uint32_t index = 0; done && index < REGIONS; index++) {
        tr_region whole = {0}, seen = {0};
        if (index == 0)
            whole = (tr_region){.box = box, .area = tr_rect_area(box)};
        else if (longest[index] > 0)
            done = scatter(run, box, TR_MIN(longest[index], box.width), &whole);
        done = done && tr_lens_clip(lens, &whole, &seen, &run->error);
        done = tr_regions_add(regions, &seen, &run->error) && done;
        tr_region_clear(&whole);
    }
    return done;
}

void check_glare(masked_trial *run)
{
    const tr_image_info *info = &run->job.image->info;
    const double span = (1 + random_below(run->random, 4)) * 0.83;
    const tr_lens lens = {random_below(run->random, TR_PROJECTION_PERSPECTIVE + 1),
                          info->width * 0.45 - 0.5,
                          info->height * 0.55 - 0.5,
                          span / info->width,
                          span / info->height,
                          INFINITY};
    const double beyond = random_below(run->random, 3) ? some_threshold(run) : INFINITY;
    tr_glare_settings settings = tr_glare_settings_for(&lens);
    settings.gain = 1.75 / run->divisor;
    settings.offset = random_below(run->random, 2) * 0.3;
    settings.beyond = isinf(beyond) ? beyond : tr_job_threshold(&run->job, beyond);
    tr_regions *regions = tr_regions_new(&run->error);
    tr_glare_accumulator got[REGIONS];
    memset(got, 0x5A, sizeof got);
    const bool done = succeeded(
        run, regions && add_regions(run, &lens, regions) &&
                 run->backend->glare(run->device, &run->job, regions, &settings, got, &run->error));
    for (uint32_t i = 0; done && regions && i < regions->count; i++)
        expect_region(run, &lens, &settings, beyond, i, &regions->items[i], &got[i]);
    tr_regions_unref(regions);
}
