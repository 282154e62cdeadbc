/* spot: the 8-connected pixels above a threshold that hold the start. It is sought in a small box
 * first, and in larger ones while it reaches their edge, so a click on a star in a huge image costs
 * what the star does. */
#include "operations/spot_row.h"

#include "backends/accumulator.h"
#include "base/memory.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_REACH = 64,
    REACH_FACTOR = 4,
};

static const tr_parameter at = {
    .name = "at",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "X,Y",
    .help = "a pixel of the spot (the brightest)",
    .expected = "X,Y in whole pixels",
    .least = 2,
    .low = INT32_MIN,
    .high = INT32_MAX,
    .whole = true,
};

static const tr_column columns[] = {
    TR_SPOT_COLUMNS,
    {"start_x", "Start x", "px", .help = "The column of the pixel from which the spot grew."},
    {"start_y", "Start y", "px", .help = "That pixel's row."},
    {"above", "Threshold", "value", .help = "The value that the spot's pixels are above."},
    TR_SPOT_SCALE_COLUMNS,
    {"net_mean", "Net mean", "value", "The mean less the background's.",
     .with = &tr_parameter_background},
    {"net_sum", "Net flux", "value", "The count times the net mean.",
     .with = &tr_parameter_background},
    {0},
};

/* Each is NaN if it was not given and no pixel has a value. */
typedef struct {
    double start[2], threshold;
} seed;

/* Nobody can aim at one colour of a mosaic, so a start on another moves to a site beside it. */
static void move_to_site(const tr_job *job, double start[2])
{
    if (!job->mix.sites || !(start[0] >= 0 && start[1] >= 0))
        return;
    const int32_t x = (int32_t)start[0], y = (int32_t)start[1];
    const int32_t across = x > job->region.x ? -1 : 1, down = y > job->region.y ? -1 : 1;
    for (int32_t i = 0;
         i < 4 && !tr_rect_is_empty(tr_rect_intersect((tr_rect){x, y, 1, 1}, job->region)); i++) {
        const tr_rect site = {x + i % 2 * across, y + i / 2 * down, 1, 1};
        if (tr_sites_count(job->mix.sites, tr_rect_intersect(site, job->region)) > 0) {
            start[0] = site.x;
            start[1] = site.y;
            return;
        }
    }
}

static bool choose_seed(const tr_run *run, seed *chosen, tr_result *result, tr_error *error)
{
    const tr_argument *start = tr_argument_for(run->arguments, &at);
    tr_stats_accumulator all = {0};
    if (!(start && tr_given(run->arguments, &tr_parameter_spot_above)) &&
        !tr_gather_stats(run->device, &run->job, TR_AXIS_DEFAULT, &all, error))
        return false;
    const uint32_t width = run->job.image->info.width, row = all.max_at / width;
    chosen->start[0] = start ? start->numbers[0] : all.count ? (double)(all.max_at % width) : NAN;
    chosen->start[1] = start ? start->numbers[1] : all.count ? (double)row : NAN;
    move_to_site(&run->job, chosen->start);
    return tr_spot_threshold(run, &all, &chosen->threshold, result, error) &&
           (isnan(chosen->start[0]) ||
            tr_arguments_set(&result->arguments, &at, chosen->start, 2, error));
}

static bool may_go_on(const tr_spot_accumulator *spot, tr_rect box, tr_rect region)
{
    return spot->count > 0 &&
           ((spot->left == 0 && box.x > region.x) || (spot->top == 0 && box.y > region.y) ||
            (spot->right + 1 == box.width && box.x + box.width < region.x + region.width) ||
            (spot->bottom + 1 == box.height && box.y + box.height < region.y + region.height));
}

/* `mask` may be NULL unless the job has an offset. */
static tr_spot describe(const tr_job *job, const tr_spot_accumulator *found, const uint8_t *mask)
{
    const tr_rect box = job->region;
    tr_spot spot = {found->count, found->sum,
                    .box = {box.x + (int32_t)found->left, box.y + (int32_t)found->top,
                            found->right - found->left + 1, found->bottom - found->top + 1}};
    tr_point places = {0};
    for (uint32_t y = found->top; mask && job->scaling.offset != 0 && y <= found->bottom; y++)
        for (uint32_t x = found->left; x <= found->right; x++)
            if (mask[(size_t)y * box.width + x])
                places = (tr_point){places.x + x, places.y + y};
    spot.centroid =
        tr_spot_centroid(job, &spot, (tr_point){found->sum_x, found->sum_y}, places, box);
    return spot;
}

static bool crop_mask(const tr_lattice *lattice, const uint8_t *mask, tr_rect box, tr_rect spot,
                      tr_result *result, tr_error *error)
{
    const tr_rect shown = tr_lattice_rect(lattice, spot);
    const uint32_t step = (uint32_t)lattice->step;
    const tr_image_info info = {.width = shown.width, .height = shown.height, .channels = 1};
    result->mask = tr_image_new(&info, error);
    for (uint32_t y = 0; result->mask && y < info.height; y++) {
        const uint8_t *from =
            mask + (size_t)(spot.y - box.y + y / step) * box.width + (spot.x - box.x);
        uint8_t *to = tr_image_row(result->mask, y);
        for (uint32_t x = 0; x < info.width; x++)
            to[x] = from[x / step];
    }
    return result->mask != NULL;
}

static bool grow(const tr_lattice *lattice, const seed *from, tr_spot *spot, tr_result *result,
                 tr_error *error)
{
    const tr_run *run = &lattice->run;
    const int32_t x = ((int32_t)from->start[0] - lattice->x) / lattice->step;
    const int32_t y = ((int32_t)from->start[1] - lattice->y) / lattice->step;
    const double least = tr_job_threshold(&run->job, nextafter(from->threshold, INFINITY));
    const bool needs_mask = run->for_display || run->job.scaling.offset != 0;
    bool done = true, whole = false;
    for (int32_t reach = FIRST_REACH; done && !whole; reach *= REACH_FACTOR) {
        tr_job boxed = run->job;
        const tr_rect box = boxed.region = tr_rect_intersect(
            (tr_rect){x - reach, y - reach, 2 * reach, 2 * reach}, run->job.region);
        const tr_spot_settings settings = {
            least, box.x, box.y, box.width, box.height, (y - box.y) * box.width + (x - box.x), 0};
        tr_spot_accumulator found;
        uint8_t *mask = needs_mask ? tr_alloc_pages(tr_rect_area(box), error) : NULL;
        done = (mask || !needs_mask) &&
               run->device->backend->spot(run->device, &boxed, &settings, &found, mask, error) &&
               tr_check_visited(run->device, &boxed, found.count + found.skipped, error);
        whole = done && !may_go_on(&found, box, run->job.region);
        if (whole && found.count > 0) {
            const tr_spot own = describe(&boxed, &found, mask);
            *spot = tr_spot_from_lattice(lattice, own);
            done =
                !mask || !run->for_display || crop_mask(lattice, mask, box, own.box, result, error);
        }
        tr_free_pages(mask);
    }
    return done;
}

static void add_row(const tr_run *run, const seed *from, tr_spot *spot, tr_result *result)
{
    tr_table *table = &result->table;
    if (!tr_add_spot_cells(table, &run->job, spot))
        tr_result_warn(result, "the spot's values cancel, so it has no centroid");
    TR_ADD_NUMBERS(table, from->start[0], from->start[1], from->threshold);
    tr_add_spot_scale_cells(table, run, spot);
    const double net =
        tr_cell_number(tr_job_wide_mean_cell(&run->job, spot->sum, spot->count)) - run->background;
    if (tr_given(run->arguments, &tr_parameter_background))
        TR_ADD_NUMBERS(table, net, (double)spot->count * net);
}

static bool run_spot(const tr_run *run, tr_result *result, tr_error *error)
{
    seed from;
    if (!choose_seed(run, &from, result, error))
        return false;
    const bool has_start = !isnan(from.start[0]);
    const tr_rect pixel = {has_start ? (int32_t)from.start[0] : 0,
                           has_start ? (int32_t)from.start[1] : 0, 1, 1};
    const bool outside = has_start && tr_rect_is_empty(tr_rect_intersect(pixel, run->job.region));
    /* Among several regions, one start is bound to be outside some. */
    if (outside && !run->region->name)
        return tr_fail(error, TR_ERROR_INPUT, "the start %d,%d is outside the %s", pixel.x, pixel.y,
                       tr_job_area_name(&run->job));
    tr_spot spot = {0};
    if (has_start && !outside && !isnan(from.threshold)) {
        tr_lattice lattice;
        const bool done =
            tr_lattice_open(run, &lattice, error) && grow(&lattice, &from, &spot, result, error);
        tr_lattice_close(&lattice);
        if (!done)
            return false;
    }
    if (has_start && (outside || !tr_mask_holds(run->job.mask, pixel.x, pixel.y)))
        tr_result_warn(result,
                       "the start is outside the region or is skipped, so there is no spot");
    else if (spot.count == 0)
        tr_result_warn(result, "the start is not above the threshold, so there is no spot");
    add_row(run, &from, &spot, result);
    return true;
}

/* A saturated star elsewhere in the image does this spot no harm. */
static bool count_saturated(const tr_run *run, const tr_result *result, uint64_t *count,
                            tr_error *error)
{
    (void)error;
    const tr_table *table = &result->table;
    *count = 0;
    if (tr_table_get(table, 0, "count") > 0)
        *count =
            tr_mask_count(run->saturated, (tr_rect){(int32_t)tr_table_get(table, 0, "left"),
                                                    (int32_t)tr_table_get(table, 0, "top"),
                                                    (uint32_t)tr_table_get(table, 0, "width"),
                                                    (uint32_t)tr_table_get(table, 0, "height")});
    return true;
}

const tr_operation tr_operation_spot = {
    .name = "spot",
    .title = "Spot",
    .summary = "Find a bright feature's area, flux and centroid",
    .parameters = (const tr_parameter *const[]){&at, &tr_parameter_spot_above,
                                                &tr_parameter_background, NULL},
    .columns = columns,
    .run = run_spot,
    .count_saturated = count_saturated,
    .scales_values = true,
    .host_ns_per_pixel = 0.7,
};
