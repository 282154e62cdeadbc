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

typedef struct {
    const tr_region_accumulator *found;
    double shift; /* what an offset adds to the sum of a device's values */
} ranked;

/* Of equal sums, the one that starts first in reading order wins. */
static int by_falling_sum(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    const tr_wide_sum own = a->found->stats.sum, other = b->found->stats.sum;
    const double more =
        (other.rounded - own.rounded) + (b->shift - a->shift) + (other.rest - own.rest);
    return more > 0 ? 1 : more < 0 ? -1 : (a->found > b->found) - (a->found < b->found);
}

/* Counted from the region's box. */
static tr_point sum_of_places(const tr_region *region)
{
    tr_point sum = {0};
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run row = tr_region_run(region, i);
        sum.x += row.length * (row.x + (row.length - 1.0) / 2 - region->box.x);
        sum.y += row.length * ((double)row.y - region->box.y);
    }
    return sum;
}

static bool add_rows(const tr_run *run, const tr_lattice *lattice, const tr_regions *spots,
                     const tr_region_accumulator *all, tr_result *result, tr_error *error)
{
    ranked *order = tr_alloc(spots->count, sizeof *order, error);
    if (!order)
        return false;
    for (uint32_t i = 0; i < spots->count; i++)
        order[i] = (ranked){&all[i], tr_job_device_offset(&run->job) * (double)all[i].stats.count};
    qsort(order, spots->count, sizeof *order, by_falling_sum);
    bool have_centroids = true;
    for (uint32_t i = 0; i < spots->count; i++) {
        const tr_region_accumulator *found = order[i].found;
        const tr_stats_accumulator *stats = &found->stats;
        const tr_region *region = &spots->items[found - all];
        tr_spot spot = {stats->count, stats->sum, .box = region->box};
        spot.centroid = tr_spot_centroid(&run->job, &spot, (tr_point){found->sum_x, found->sum_y},
                                         sum_of_places(region), region->box);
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
    .scales_values = true,
    .host_ns_per_pixel = 1.5,
};
