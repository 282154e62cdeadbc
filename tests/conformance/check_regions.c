/* Many regions at once. The oracle takes each as the scene with NaN everywhere else. */
#include "masked.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHAPES = 7,
    DOTS = 12, /* regions of one pixel */
};

static tr_rect some_box(uint64_t *random, tr_rect all)
{
    const uint32_t x = random_below(random, all.width), y = random_below(random, all.height);
    const uint32_t width = 1 + random_below(random, all.width - x);
    return (tr_rect){all.x + (int32_t)x, all.y + (int32_t)y, width,
                     1 + random_below(random, all.height - y)};
}

bool scatter(masked_trial *run, tr_rect box, uint32_t longest, tr_region *region)
{
    for (uint32_t y = 0; y < box.height; y++)
        for (uint32_t x = random_below(run->random, longest); x < box.width;
             x += random_below(run->random, longest)) {
            const uint32_t wanted = 1 + random_below(run->random, longest);
            const tr_pixel_run next = {box.x + x, box.y + y, TR_MIN(wanted, box.width - x)};
            if (!tr_region_add_run(region, next, &run->error))
                return false;
            x += next.length;
        }
    return true;
}

/* The first fills the job's region and the second is empty. The others overlap. */
static bool add_regions(masked_trial *run, tr_regions *regions)
{
    static const uint32_t longest[SHAPES] = {[3] = 3, 40, 300, 20000};
    const tr_rect all = run->job.region;
    bool done = true;
    for (uint32_t index = 0; done && index < SHAPES + DOTS; index++) {
        tr_rect box = index == 0 || index == SHAPES - 1 ? all : some_box(run->random, all);
        if (index >= SHAPES)
            box.width = box.height = 1;
        tr_region region = {0};
        if (index < SHAPES && longest[index] > 0)
            done = scatter(run, box, TR_MIN(longest[index], box.width), &region);
        else if (index != 1)
            region = (tr_region){.box = box, .area = tr_rect_area(box)};
        done = tr_regions_add(regions, &region, &run->error) && done;
    }
    return done;
}

/* `alone` has room for a scene's values. */
static void expect_region(masked_trial *run, size_t index, const tr_region *region,
                          bool with_centroids, const tr_region_accumulator *got, scene *alone)
{
    const size_t width = run->job.image->info.width;
    FOR_PIXELS(x, y, region->box)
    {
        alone->values[y * width + x] = NAN;
    }
    summary by_x = {0}, by_y = {0};
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run next = tr_region_run(region, i);
        for (uint32_t x = next.x; x < next.x + next.length; x++) {
            const long double value = alone->values[next.y * width + x] =
                value_at(&run->seen, x, next.y);
            add_value(&by_x, with_centroids ? value * (x - region->box.x) : 0);
            add_value(&by_y, with_centroids ? value * (next.y - region->box.y) : 0);
        }
    }
    const summary wanted = summarise(alone, region->box);
    expect_stats(run, index, &got->stats, &wanted, region->area);
    expect_near(run, "sum_x", index, got->sum_x / run->divisor, by_x.sum, 1e-9L * by_x.size);
    expect_near(run, "sum_y", index, got->sum_y / run->divisor, by_y.sum, 1e-9L * by_y.size);
}

void check_regions(masked_trial *run)
{
    const bool with_centroids = random_below(run->random, 2);
    tr_regions *regions = tr_regions_new(&run->error);
    tr_region_accumulator got[2][SHAPES + DOTS];
    memset(got, 0x5A, sizeof got);
    bool done = succeeded(run, regions && add_regions(run, regions));
    for (size_t turn = 0; done && turn < 2; turn++)
        done = succeeded(run, run->backend->regions(run->device, &run->job, regions, with_centroids,
                                                    got[turn], &run->error));
    scene alone = run->seen;
    alone.values = allocate(tr_rect_area(tr_image_bounds(alone.image)), sizeof *alone.values);
    for (uint32_t index = 0; done && regions && index < regions->count; index++) {
        expect_region(run, index, &regions->items[index], with_centroids, &got[0][index], &alone);
        expect_near(run, "the repeat of sum", index, got[1][index].stats.sum.rounded,
                    got[0][index].stats.sum.rounded, 0);
    }
    free(alone.values);
    tr_regions_unref(regions);
}

/* As many regions as there may be, so that they fill several tasks and launches: each pixel of the
 * job's region, in turn, is a region of its own. */
void check_many_regions(masked_trial *run)
{
    const tr_rect all = run->job.region;
    const uint32_t count = (uint32_t)TR_MIN(tr_rect_area(all), TR_MAX_REGIONS);
    tr_regions *regions = tr_regions_new(&run->error);
    bool done = regions != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        tr_region dot = {
            .box = {all.x + (int32_t)(i % all.width), all.y + (int32_t)(i / all.width), 1, 1},
            .area = 1};
        done = tr_regions_add(regions, &dot, &run->error);
    }
    tr_region_accumulator *got = allocate(count, sizeof *got);
    done = succeeded(run, done && run->backend->regions(run->device, &run->job, regions, false, got,
                                                        &run->error));
    for (uint32_t i = 0; done && regions && i < count; i++) {
        const summary wanted = summarise(&run->seen, regions->items[i].box);
        expect_stats(run, i, &got[i].stats, &wanted, 1);
    }
    free(got);
    tr_regions_unref(regions);
}
