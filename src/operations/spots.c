/* spots: every 8-connected set of pixels above a threshold, the largest sum first. */
#include "operations/spot_row.h"

#include "base/memory.h"
#include "numerics/components.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

static const tr_parameter min_area = {
    .name = "min-area",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "leave out spots of fewer pixels",
    .expected = "a whole number of pixels, 1 or more",
    .usual = "1",
    .low = 1,
    .high = 0x1p32,
    .whole = true,
};

static const tr_column columns[] = {
    TR_SPOT_COLUMNS,
    {"max", "Peak", "value", .help = "The spot's highest value."},
    TR_SPOT_SCALE_COLUMNS,
    {0},
};

/* Of equal sums, the one that starts first in reading order wins. */
static int by_falling_sum(const void *first, const void *second)
{
    const tr_region_accumulator *a = *(const tr_region_accumulator *const *)first;
    const tr_region_accumulator *b = *(const tr_region_accumulator *const *)second;
    const double more =
        (b->stats.sum.rounded - a->stats.sum.rounded) + (b->stats.sum.rest - a->stats.sum.rest);
    return more > 0 ? 1 : more < 0 ? -1 : (a > b) - (a < b);
}

static bool add_rows(const tr_run *run, const tr_lattice *lattice, const tr_regions *spots,
                     const tr_region_accumulator *all, tr_result *result, tr_error *error)
{
    const tr_region_accumulator **order = tr_alloc(spots->count, sizeof(void *), error);
    if (!order)
        return false;
    for (uint32_t i = 0; i < spots->count; i++)
        order[i] = &all[i];
    qsort(order, spots->count, sizeof(void *), by_falling_sum);
    bool have_centroids = true;
    for (uint32_t i = 0; i < spots->count; i++) {
        const tr_stats_accumulator *stats = &order[i]->stats;
        const tr_rect box = spots->items[order[i] - all].box;
        const double weight = stats->sum.rounded + stats->sum.rest;
        tr_spot spot = {
            stats->count, stats->sum, box,
            (tr_point){order[i]->sum_x / weight + box.x, order[i]->sum_y / weight + box.y}};
        spot = tr_spot_from_lattice(lattice, spot);
        have_centroids &= tr_add_spot_cells(&result->table, &run->job, &spot);
        TR_ADD_NUMBERS(&result->table, tr_stats_max(&run->job, stats));
        tr_add_spot_scale_cells(&result->table, run, &spot);
    }
    if (!have_centroids)
        tr_result_warn(result, "the values of some spots cancel, so they have no centroid");
    free(order);
    return true;
}

static tr_regions *find_spots(const tr_run *run, double threshold, tr_error *error)
{
    const double least = tr_job_threshold(&run->job, nextafter(threshold, INFINITY));
    const uint64_t least_area = (uint64_t)tr_number(run->arguments, &min_area, 1);
    tr_mask *above = tr_mask_new(run->job.region, error);
    tr_regions *spots =
        above && run->device->backend->select(run->device, &run->job, least, INFINITY, above, error)
            ? tr_find_components(above, least_area, error)
            : NULL;
    tr_mask_unref(above);
    return spots;
}

static bool run_spots(const tr_run *run, tr_result *result, tr_error *error)
{
    tr_stats_accumulator stats = {0};
    double threshold;
    if ((!tr_given(run->arguments, &tr_parameter_spot_above) &&
         !tr_gather_stats(run->device, &run->job, TR_AXIS_DEFAULT, &stats, error)) ||
        !tr_spot_threshold(run, &stats, &threshold, result, error))
        return false;
    if (isnan(threshold)) {
        tr_result_warn(result, "no pixel has a value, so there are no spots");
        return true;
    }
    tr_lattice lattice;
    tr_regions *spots =
        tr_lattice_open(run, &lattice, error) ? find_spots(&lattice.run, threshold, error) : NULL;
    tr_region_accumulator *all =
        spots ? tr_gather_regions(run->device, &lattice.run.job, spots, true, error) : NULL;
    const bool done = all && add_rows(run, &lattice, spots, all, result, error);
    free(all);
    tr_regions_unref(spots);
    tr_lattice_close(&lattice);
    return done;
}

const tr_operation tr_operation_spots = {
    .name = "spots",
    .title = "Spots",
    .summary = "List every bright feature's area, flux and centroid",
    .parameters = (const tr_parameter *const[]){&tr_parameter_spot_above, &min_area, NULL},
    .columns = columns,
    .run = run_spots,
    .host_ns_per_pixel = 1.5,
};
