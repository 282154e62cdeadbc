/* defects: the pixels of the mean frame that stand out from their neighbours. */
#include "base/memory.h"
#include "base/parallel.h"
#include "numerics/order.h"
#include "operations/made_image.h"
#include "operations/pixel_sums.h"

#include <stdlib.h>

#define USUAL_SIGMA 6

static const tr_parameter sigma = {
    .name = "sigma",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "K",
    .help = "how many robust sd a defect is from its neighbours",
    .expected = "a number from 0.1 to 1000000",
    .usual = "6",
    .low = 0.1,
    .high = 1e6,
};

static const tr_column columns[] = {
    {"x", "x", "px", .help = "The pixel's column."},
    {"y", "y", "px", .help = "Its row."},
    {"value", "Value", "value", .help = "Its mean over the frames."},
    {"neighbours", "Neighbours", "value", .help = "The median of its eight neighbours' means."},
    {"kind", "Kind", "", .help = "Whether it is hot, above them, or dead, below them."},
    {0},
};

typedef struct {
    tr_pixel_sums sums;
    uint32_t reach; /* to a neighbour: in a mosaic, the next site of the same colour */
    double quantum; /* the step between a frame's values; 0 if they have none */

    /* Over the region's box. */
    tr_rect box;
    double *means, *neighbours;
} finding;

static bool add(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    (void)frame;
    (void)warnings;
    finding *self = state;
    const tr_job *job = &run->job;
    self->reach = job->image->info.mosaic ? 2 : 1;
    self->quantum = tr_scaled_difference(job->scaling, tr_job_quantum(job) / tr_job_divisor(job));
    return tr_pixel_sums_add(&self->sums, run, false, error);
}

static void find_neighbours(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const finding *self = context;
    const int64_t width = self->box.width, height = self->box.height, reach = self->reach;
    for (int64_t x = 0; x < width; x++) {
        double around[8];
        size_t count = 0;
        for (int64_t row = y - reach; row <= y + reach; row += reach)
            for (int64_t column = x - reach; column <= x + reach; column += reach)
                if (row >= 0 && row < height && column >= 0 && column < width &&
                    (row != y || column != x) && !isnan(self->means[row * width + column]))
                    around[count++] = self->means[row * width + column];
        self->neighbours[y * width + x] = tr_median(around, count);
    }
}

/* The robust sd of the differences from the neighbours, among the sites of one colour. Where most
 * pixels are equal that is 0, so it is never less than the rounding that is left in the mean. */
static double robust_sd(const finding *self, uint32_t site, double *room)
{
    size_t count = 0;
    for (size_t y = site / self->reach; y < self->box.height; y += self->reach)
        for (size_t x = site % self->reach; x < self->box.width; x += self->reach) {
            const size_t index = y * self->box.width + x;
            const double difference = self->means[index] - self->neighbours[index];
            if (!isnan(difference))
                room[count++] = fabs(difference);
        }
    return fmax(TR_SD_PER_MEDIAN_DEVIATION * tr_median(room, count),
                self->quantum / sqrt(12.0 * self->sums.frames));
}

static void add_rows(const finding *self, const double limits[4], tr_table *table)
{
    for (uint32_t y = 0; y < self->box.height; y++)
        for (uint32_t x = 0; x < self->box.width; x++) {
            const size_t index = (size_t)y * self->box.width + x;
            const double value = self->means[index], neighbours = self->neighbours[index];
            if (!(fabs(value - neighbours) >
                  limits[y % self->reach * self->reach + x % self->reach]))
                continue;
            tr_table_add(table, tr_cell_integer((int64_t)self->box.x + x));
            tr_table_add(table, tr_cell_integer((int64_t)self->box.y + y));
            TR_ADD_NUMBERS(table, value, neighbours);
            tr_table_add(table, tr_cell_text(value > neighbours ? "hot" : "dead"));
        }
}

static void clear(void *state)
{
    finding *self = state;
    tr_pixel_sums_clear(&self->sums);
    free(self->means);
    free(self->neighbours);
    *self = (finding){0};
}

static bool finish(void *state, const tr_run *run, tr_result *result, tr_error *error)
{
    finding *self = state;
    self->box = run->region->box;
    double *room = self->sums.sums;
    bool has_values = false;
    for (uint64_t i = 0; i < run->region->area; i++) {
        room[i] = tr_pixel_sums_mean(&self->sums, i);
        has_values |= !isnan(room[i]);
    }
    if (!has_values)
        tr_result_warn(result, "no pixel has a value, so no defect can be found");
    if (!(self->means = tr_spread_over_box(run->region, room, error)) ||
        !(self->neighbours = tr_alloc(tr_rect_area(self->box), sizeof(double), error)))
        return false;
    tr_parallel_for(self->box.height, find_neighbours, self);
    double limits[4] = {0};
    for (uint32_t site = 0; site < self->reach * self->reach; site++)
        limits[site] = tr_number(run->arguments, &sigma, USUAL_SIGMA) * robust_sd(self, site, room);
    add_rows(self, limits, &result->table);
    /* Many scattered regions must not hold their boxes at once. */
    clear(self);
    return true;
}

/* A hot pixel is often saturated, and is what is looked for. Only a larger area hides anything. */
static bool count_saturated(const tr_run *run, const tr_result *result, uint64_t *count,
                            tr_error *error)
{
    (void)result;
    (void)error;
    const uint64_t saturated = tr_region_count_in(run->region, run->saturated);
    *count = saturated > TR_MAX(run->region->area / 100, 4) ? saturated : 0;
    return true;
}

static const tr_accumulation accumulation = {
    .state_size = sizeof(finding),
    .add = add,
    .finish = finish,
    .clear = clear,
};

const tr_operation tr_operation_defects = {
    .name = "defects",
    .title = "Defects",
    .summary = "List the hot and dead pixels in the mean of all frames",
    .parameters = (const tr_parameter *const[]){&sigma, NULL},
    .columns = columns,
    .accumulation = &accumulation,
    .on_host = true,
    .count_saturated = count_saturated,
    .scales_values = true,
};
