/* What masks and many regions cost, as ratios of median times within one run. Everything is already
 * on the device, each time runs until the answer is in host memory, and answers are checked.
 *
 * regions SIDE DEVICE… */
#include "backends/devices.h"
#include "base/clock.h"
#include "base/memory.h"
#include "lab/images.h"
#include "lab/oracle.h"
#include "numerics/order.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RUNS = 15,
    LEAST_SIDE = 2048,
    SPOT_SIDE = 5,
};

typedef enum {
    BOX_SUMS,
    CIRCLE_SUMS,
    BOX_STATS,
    CIRCLE_STATS,
    LABELS, /* three of these, and of the next: for 1,000, 10,000 and 100,000 regions */
    SPOTS = LABELS + 3,
    CASE_COUNT = SPOTS + 3,
} bench_case;

typedef struct {
    tr_lab_oracle box, circle;
    tr_regions *regions[CASE_COUNT];
    tr_sums sums;
    tr_region_accumulator *accumulators;
    tr_error error;
} bench;

/* The borders between columns of labels zigzag, so that no label is a rectangle. */
static uint32_t border(uint32_t side, uint32_t across, uint32_t column, uint32_t y)
{
    return column * side / across + (column % across == 0 ? 0 : (y + column) % 4);
}

/* Labels that tile the image or, as `spots`, a small ragged patch in the corner of each. */
static tr_regions *make_regions(uint32_t side, uint32_t across, uint32_t down, bool spots,
                                tr_error *error)
{
    tr_regions *regions = tr_regions_new(error);
    bool done = regions != NULL;
    for (uint32_t index = 0; done && index < across * down; index++) {
        const uint32_t column = index % across, top = index / across * side / down;
        const uint32_t bottom = spots ? top + SPOT_SIDE : (index / across + 1) * side / down;
        tr_region region = {0};
        for (uint32_t y = top; done && y < bottom; y++) {
            const uint32_t left = spots ? column * side / across : border(side, across, column, y);
            const uint32_t right =
                spots ? left + SPOT_SIDE - y % 2 : border(side, across, column + 1, y);
            done = tr_region_add_run(&region, (tr_pixel_run){left, y, right - left}, error);
        }
        done = tr_regions_add(regions, &region, error) && done;
    }
    if (done)
        return regions;
    tr_regions_unref(regions);
    return NULL;
}

static tr_lab_oracle *oracle_of(bench *all, bench_case which)
{
    return which == CIRCLE_SUMS || which == CIRCLE_STATS ? &all->circle : &all->box;
}

static bool run_once(bench *all, tr_device *device, const tr_job *job, bench_case which)
{
    if (which >= LABELS)
        return device->backend->regions(device, job, all->regions[which], false, all->accumulators,
                                        &all->error);
    if (which >= BOX_STATS)
        return device->backend->stats(device, job, TR_AXIS_DEFAULT, &all->accumulators->stats,
                                      &all->error);
    memset(all->sums.totals, 0, 2 * sizeof *all->sums.totals * job->region.width);
    return device->backend->sums(device, job, &all->sums, &all->error);
}

static bool is_near(double got, double wanted)
{
    return fabs(got - wanted) <= 1e-12 * wanted;
}

static bool sums_are_right(bench *all, const tr_job *job, tr_lab_oracle *oracle)
{
    const tr_lab_line *lines = tr_lab_oracle_lines(oracle, &all->error);
    bool right = lines != NULL;
    for (uint32_t i = 0; right && i < 2 * job->region.width; i++) {
        const tr_total total = all->sums.totals[i];
        right = is_near(tr_job_is_exact(job) ? (double)total.whole : total.real, lines[i].sum) &&
                (!job->mask || all->sums.counts[i] == lines[i].count);
    }
    return right;
}

static bool regions_are_right(const bench *all, const tr_regions *regions)
{
    for (uint32_t index = 0; index < regions->count; index += 97) {
        const tr_region *region = &regions->items[index];
        double sum = 0;
        for (size_t i = 0; i < tr_region_run_count(region); i++) {
            const tr_pixel_run run = tr_region_run(region, i);
            for (uint32_t x = run.x; x < run.x + run.length; x++)
                sum += tr_image_sample(all->box.image, x, run.y, 0);
        }
        const tr_stats_accumulator *got = &all->accumulators[index].stats;
        if (got->count != region->area || !is_near(got->sum.rounded + got->sum.rest, sum))
            return false;
    }
    return true;
}

static bool is_right(bench *all, const tr_job *job, bench_case which)
{
    if (which >= LABELS)
        return regions_are_right(all, all->regions[which]);
    if (which < BOX_STATS)
        return sums_are_right(all, job, oracle_of(all, which));
    const tr_lab_summary *wanted = tr_lab_oracle_summary(oracle_of(all, which));
    const tr_stats_accumulator *got = &all->accumulators->stats;
    return got->count == wanted->count && got->min_at == wanted->min_at &&
           got->max_at == wanted->max_at &&
           is_near((got->sum.rounded + got->sum.rest) / (double)got->count, wanted->mean);
}

/* The cases take turns, so that a busy spell of the machine slows them all alike. */
static bool time_cases(bench *all, tr_device *device, double medians[CASE_COUNT])
{
    double times[CASE_COUNT][RUNS];
    tr_timing timing = {0};
    tr_job job = {.image = all->box.image,
                  .region = tr_image_bounds(all->box.image),
                  .mix = {.weights = {1}, .divisor = 1},
                  .timing = &timing};
    for (uint32_t run = 0; run < RUNS; run++)
        for (bench_case which = 0; which < CASE_COUNT; which++) {
            job.mask = oracle_of(all, which)->mask;
            const double began = tr_clock_ms();
            if (!run_once(all, device, &job, which))
                return false;
            times[which][run] = tr_clock_ms() - began;
            if (run == 0 && !is_right(all, &job, which))
                return tr_fail(&all->error, TR_ERROR_DEVICE, "%s is wrong in case %u",
                               device->info.id, which);
        }
    for (bench_case which = 0; which < CASE_COUNT; which++)
        medians[which] = tr_median(times[which], RUNS);
    return true;
}

static bool report(bench *all, tr_devices *devices, const char *name)
{
    tr_timing timing = {0};
    tr_device *device = tr_devices_acquire(devices, name, &timing, &all->error);
    double ms[CASE_COUNT];
    if (!device)
        return false;
    const bool done = time_cases(all, device, ms);
    tr_devices_release(devices, device, !done);
    if (!done)
        return false;
    printf("%-6s %-4s %8.3f %6.2f %8.3f %6.2f %7.2f %7.2f %7.2f %7.2f %7.2f\n", name,
           tr_sample_names[all->box.image->info.sample], ms[BOX_SUMS],
           ms[CIRCLE_SUMS] / ms[BOX_SUMS], ms[BOX_STATS], ms[CIRCLE_STATS] / ms[BOX_STATS],
           ms[LABELS] / ms[BOX_STATS], ms[LABELS + 1] / ms[BOX_STATS],
           ms[LABELS + 2] / ms[BOX_STATS], ms[SPOTS + 1] / ms[SPOTS],
           ms[SPOTS + 2] / ms[SPOTS + 1]);
    return true;
}

static bool prepare(bench *all, uint32_t side)
{
    static const uint32_t grids[3][2] = {{40, 25}, {100, 100}, {400, 250}};
    all->sums.totals = tr_alloc(2 * (size_t)side, sizeof *all->sums.totals, &all->error);
    all->sums.counts = tr_alloc(2 * (size_t)side, sizeof *all->sums.counts, &all->error);
    all->accumulators = tr_alloc(TR_MAX_REGIONS, sizeof *all->accumulators, &all->error);
    bool done = all->sums.totals && all->sums.counts && all->accumulators;
    for (bench_case which = LABELS; done && which < CASE_COUNT; which++) {
        const uint32_t *grid = grids[(which - LABELS) % 3];
        all->regions[which] = make_regions(side, grid[0], grid[1], which >= SPOTS, &all->error);
        done = all->regions[which] != NULL;
    }
    return done;
}

int main(int argc, char **argv)
{
    tr_prepare_process();
    bench all = {.error = {.message = "usage: regions SIDE DEVICE…, with a side of 2048 or more"}};
    const uint32_t side = argc > 2 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    tr_devices *devices = side >= LEAST_SIDE ? tr_devices_new(&all.error) : NULL;
    bool done = devices && prepare(&all, side);
    if (done)
        puts("                  sums            stats       labels ÷ one stats pass   spots ÷ a "
             "tenth\n"
             "device type   box ms circle   box ms circle   1,000  10,000 100,000  10,000 100,000");
    for (tr_sample sample = TR_SAMPLE_U8; done && sample <= TR_SAMPLE_F32; sample++) {
        all.box.image = tr_lab_noise((tr_lab_size){side, side}, sample, &all.error);
        all.circle = (tr_lab_oracle){.image = tr_image_ref(all.box.image),
                                     .mask = tr_lab_circle((tr_lab_size){side, side}, &all.error)};
        done = all.box.image && all.circle.mask;
        for (int i = 2; done && i < argc; i++)
            done = report(&all, devices, argv[i]);
        tr_lab_oracle_clear(&all.box);
        tr_lab_oracle_clear(&all.circle);
    }
    if (!done)
        fprintf(stderr, "regions: %s\n", all.error.message);
    tr_devices_free(devices);
    for (bench_case which = LABELS; which < CASE_COUNT; which++)
        tr_regions_unref(all.regions[which]);
    free(all.sums.totals);
    free(all.sums.counts);
    free(all.accumulators);
    return !done;
}
