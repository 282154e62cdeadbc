/* A spot: the 8-connected pixels above a threshold that hold the start. It is sought in a small box
 * first, and in larger ones while it reaches their edge, so a click on a star in a huge image costs
 * what the star does. */
#include "operations/operations.h"

#include "backends/accumulator.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_REACH = 64,
    REACH_FACTOR = 4,
};

/* Leaves them unset if there is no finite pixel to take them from. */
static bool choose_defaults(tr_device *device, const tr_job *job, tr_request *request,
                            tr_error *error)
{
    if (request->has_above && request->spot.has_start)
        return true;
    tr_stats_accumulator all;
    if (!tr_gather_stats(device, job, TR_AXIS_DEFAULT, &all, error))
        return false;
    if (all.count == 0)
        return true;
    if (!request->has_above)
        request->above = tr_stats_min(job, &all) / 2 + tr_stats_max(job, &all) / 2;
    if (!request->spot.has_start) {
        request->spot.x = (int32_t)(all.max_at % job->image->info.width);
        request->spot.y = (int32_t)(all.max_at / job->image->info.width);
    }
    request->has_above = request->spot.has_start = true;
    return true;
}

static bool may_go_on(const tr_spot_accumulator *spot, tr_rect box, tr_rect region)
{
    return spot->count > 0 &&
           ((spot->left == 0 && box.x > region.x) || (spot->top == 0 && box.y > region.y) ||
            (spot->right + 1 == box.width && box.x + box.width < region.x + region.width) ||
            (spot->bottom + 1 == box.height && box.y + box.height < region.y + region.height));
}

static bool crop_mask(const uint8_t *mask, tr_rect box, const tr_spot_accumulator *spot,
                      tr_result *result, tr_error *error)
{
    const tr_image_info info = {.width = spot->right - spot->left + 1,
                                .height = spot->bottom - spot->top + 1,
                                .channels = 1};
    result->mask = tr_image_new(&info, error);
    for (uint32_t y = 0; result->mask && y < info.height; y++)
        memcpy(tr_image_row(result->mask, y),
               mask + (size_t)(spot->top + y) * box.width + spot->left, info.width);
    return result->mask != NULL;
}

/* Leaves `box` as the one that held the whole spot. */
static bool grow(tr_device *device, const tr_job *job, tr_result *result, tr_rect *box,
                 tr_spot_accumulator *spot, tr_error *error)
{
    const tr_spot_options *start = &result->request.spot;
    const double least = tr_job_threshold(job, nextafter(result->request.above, INFINITY));
    bool done = true, whole = false;
    for (int32_t reach = FIRST_REACH; done && !whole; reach *= REACH_FACTOR) {
        const tr_rect around = {start->x - reach, start->y - reach, 2 * reach, 2 * reach};
        tr_job boxed = *job;
        boxed.region = *box = tr_rect_intersect(around, job->region);
        const tr_spot_settings settings = {
            least,      box->x,      box->y,
            box->width, box->height, (start->y - box->y) * box->width + (start->x - box->x),
            0};
        uint8_t *mask = start->wants_mask ? tr_alloc_pages(tr_rect_area(*box), error) : NULL;
        done = (mask || !start->wants_mask) &&
               device->backend->spot(device, &boxed, &settings, spot, mask, error) &&
               tr_check_visited(device, &boxed, spot->count + spot->skipped, error);
        whole = done && !may_go_on(spot, *box, job->region);
        if (whole && mask && spot->count > 0)
            done = crop_mask(mask, *box, spot, result, error);
        free(mask);
    }
    return done;
}

static void fill_table(const tr_job *job, const tr_spot_accumulator *spot, tr_rect box,
                       tr_result *result)
{
    const tr_request *request = &result->request;
    const double weight = spot->sum.rounded + spot->sum.rest;
    double x = spot->sum_x / weight, y = spot->sum_y / weight;
    /* Only weights of both signs can put a centroid outside, and then it means nothing. */
    if (spot->count > 0 && !(x > spot->left - 0.5 && x < spot->right + 0.5 && y > spot->top - 0.5 &&
                             y < spot->bottom + 0.5)) {
        tr_result_warn(result, "the spot's values cancel, so it has no centroid");
        x = y = NAN;
    }
    x += box.x;
    y += box.y;
    const double bounds[] = {box.x + (double)spot->left, box.y + (double)spot->top,
                             spot->right + 1.0 - spot->left, spot->bottom + 1.0 - spot->top};
    const tr_scale *scale = &request->scale;
    tr_table *table = &result->table;
    tr_table_add_columns(table, TR_SPOT_COLUMNS);
    if (tr_scale_is_set(scale))
        tr_table_add_columns(table, "centroid_x_%s,centroid_y_%s,area_%s2", scale->unit,
                             scale->unit, scale->unit);
    tr_table_add(table, tr_cell_unsigned(spot->count));
    tr_table_add(table, tr_job_wide_sum_cell(job, spot->sum));
    tr_table_add(table, tr_job_wide_mean_cell(job, spot->sum, spot->count));
    tr_table_add(table, tr_cell_real(x));
    tr_table_add(table, tr_cell_real(y));
    for (size_t i = 0; i < TR_COUNT(bounds); i++)
        tr_table_add(table, tr_cell_real(spot->count > 0 ? bounds[i] : NAN));
    tr_table_add(table,
                 request->spot.has_start ? tr_cell_integer(request->spot.x) : tr_cell_empty());
    tr_table_add(table,
                 request->spot.has_start ? tr_cell_integer(request->spot.y) : tr_cell_empty());
    tr_table_add(table, tr_cell_real(request->has_above ? request->above : NAN));
    if (!tr_scale_is_set(scale))
        return;
    tr_table_add(table, tr_cell_real(x * scale->x));
    tr_table_add(table, tr_cell_real(y * scale->y));
    tr_table_add(table, tr_cell_real((double)spot->count * scale->x * scale->y));
}

bool tr_run_spot(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_request *request = &result->request;
    const tr_spot_options *start = &request->spot;
    if (start->has_start &&
        tr_rect_is_empty(tr_rect_intersect((tr_rect){start->x, start->y, 1, 1}, job->region)))
        return tr_fail(error, TR_ERROR_INPUT, "the start %d,%d is outside the %s", start->x,
                       start->y, tr_job_area_name(job));
    tr_spot_accumulator spot = {0};
    tr_rect box = {0};
    if (!choose_defaults(device, job, request, error) ||
        (request->has_above && start->has_start && !grow(device, job, result, &box, &spot, error)))
        return false;
    if (spot.count == 0)
        tr_result_warn(result, "the start is not above the threshold, so there is no spot");
    fill_table(job, &spot, box, result);
    return tr_table_ok(&result->table, error);
}
