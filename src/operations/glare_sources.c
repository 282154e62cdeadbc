/* Light is summed in three layers: the background, the sources, and their peaks. Each layer's pass
 * says which rows hold brighter pixels, so only those rows are searched for the next, and no sum is
 * ever found by taking one from another. */
#include "operations/glare_sources.h"

#include "base/memory.h"
#include "numerics/ray_groups.h"

#include <math.h>
#include <stdlib.h>

/* evalglare's: bright pixels this many radians apart are one source, and those of at least this
 * luminance are sources of their own. */
#define LINKING_ANGLE 0.1
#define PEAK_LUMINANCE 50000

bool tr_glare_view_open(tr_glare_view *view, tr_error *error)
{
    tr_region seen = {0};
    const bool done = (view->seen = tr_regions_new(error)) &&
                      tr_lens_clip(&view->lens, view->run->region, &seen, error) &&
                      tr_regions_add(view->seen, &seen, error);
    tr_region_clear(&seen);
    return done;
}

/* One colour of a mosaic stands for the sites of the others too. */
static void to_steradians(const tr_glare_view *view, tr_glare_accumulator *sums)
{
    const tr_sites sites = view->run->job.mix.sites;
    const double share = sites ? (double)tr_sites_count(sites, (tr_rect){0, 0, 2, 2}) / 4 : 1;
    double *const weighed[] = {&sums->solid_angle, &sums->projected, &sums->flux,
                               &sums->illuminance, &sums->sum_x,     &sums->sum_y};
    for (size_t i = 0; i < TR_COUNT(weighed); i++)
        *weighed[i] *= view->lens.step_x * view->lens.step_y / share;
}

static tr_job job_in(const tr_glare_view *view, tr_rect box)
{
    tr_job job = view->run->job;
    job.region = box;
    job.mask = view->run->usable;
    return job;
}

/* Sums the pixels whose device values are below `beyond`, for each region. */
static bool weigh(const tr_glare_view *view, const tr_regions *regions, double beyond,
                  tr_glare_accumulator *sums, tr_error *error)
{
    tr_device *device = view->run->device;
    tr_rect box = {0};
    for (uint32_t i = 0; i < regions->count; i++)
        box = tr_rect_union(box, regions->items[i].box);
    const tr_job job = job_in(view, box);
    tr_glare_settings settings = tr_glare_settings_for(&view->lens);
    settings.gain = tr_scaled_difference(job.scaling, 1) / tr_job_divisor(&job);
    settings.offset = job.scaling.offset;
    settings.beyond = beyond;
    tr_accumulators_start(&tr_glare_accumulator_kind, sums, regions->count);
    bool done = tr_rect_is_empty(box) ||
                device->backend->glare(device, &job, regions, &settings, sums, error);
    for (uint32_t i = 0; done && i < regions->count; i++) {
        done = tr_check_visited_of(device, regions->items[i].area, sums[i].visited, error);
        to_steradians(view, &sums[i]);
    }
    return done;
}

bool tr_glare_view_mean(const tr_glare_view *view, double *mean, tr_error *error)
{
    tr_glare_accumulator sums;
    const bool done = weigh(view, view->seen, INFINITY, &sums, error);
    *mean = done && sums.count > 0 ? sums.flux / sums.solid_angle : NAN;
    return done;
}

/* Clears the mask's pixels that are not the region's, whose box holds the mask's. */
static void keep_only(tr_mask *mask, const tr_region *region)
{
    const tr_rect box = mask->box;
    int32_t x = box.x, y = box.y;
    for (size_t i = 0; i <= tr_region_run_count(region); i++) {
        const tr_pixel_run run = i < tr_region_run_count(region)
                                     ? tr_region_run(region, i)
                                     : (tr_pixel_run){(uint32_t)box.x, box.y + box.height, 0};
        for (; y < (int32_t)run.y; y++, x = box.x)
            tr_mask_fill(mask, (tr_rect){x, y, box.width, 1}, false);
        if (y != (int32_t)run.y)
            continue;
        tr_mask_fill(mask, (tr_rect){x, y, run.x - (uint32_t)x, 1}, false);
        x = (int32_t)(run.x + run.length);
    }
}

/* Groups the pixels in view whose device values are at least `least`, and which `below` counted. */
static tr_regions *group_excess(const tr_glare_view *view, const tr_glare_accumulator *below,
                                double least, tr_error *error)
{
    tr_device *device = view->run->device;
    const tr_region *seen = view->seen->items;
    const tr_job job = job_in(view, (tr_rect){seen->box.x, (int32_t)below->top, seen->box.width,
                                              below->bottom - below->top + 1});
    tr_mask *bright = tr_mask_new(job.region, error);
    tr_regions *groups = NULL;
    if (bright && device->backend->select(device, &job, least, INFINITY, bright, error)) {
        keep_only(bright, seen);
        groups = tr_group_by_angle(bright, &view->lens, LINKING_ANGLE, error);
    }
    tr_mask_unref(bright);
    return groups;
}

/* Makes sources of the pixels from `least` up to `beyond`. `layer` has the sums of the layer below,
 * and gets this one's. */
static bool add_layer(tr_glare_view *view, double least, double beyond, tr_glare_accumulator *layer,
                      tr_regions **groups, tr_error *error)
{
    const uint64_t expected = layer->excess;
    if (expected == 0)
        return true;
    *groups = group_excess(view, layer, least, error);
    tr_glare_accumulator *sums = *groups ? tr_alloc((*groups)->count, sizeof *sums, error) : NULL;
    bool done = sums && weigh(view, *groups, beyond, sums, error);
    tr_accumulators_start(&tr_glare_accumulator_kind, layer, 1);
    for (uint32_t i = 0; done && i < (*groups)->count; i++) {
        tr_glare_accumulator_merge(layer, &sums[i]);
        if (sums[i].count > 0 &&
            (done = tr_grow(&view->sources, view->source_count, sizeof *view->sources, error)))
            view->sources[view->source_count++] = (tr_glare_source){&(*groups)->items[i], sums[i]};
    }
    free(sums);
    tr_glare_accumulator_merge(&view->all, layer);
    return done &&
           tr_check_visited_of(view->run->device, expected, layer->count + layer->excess, error);
}

/* Of two with equal light, to the digits that every device agrees on, the upper or left one wins.
 */
static int by_falling_flux(const void *first, const void *second)
{
    const tr_glare_source *a = first, *b = second;
    const float flux_a = (float)a->sums.flux, flux_b = (float)b->sums.flux;
    const tr_pixel_run p = tr_region_run(a->pixels, 0), q = tr_region_run(b->pixels, 0);
    return flux_a != flux_b ? (flux_a < flux_b) - (flux_a > flux_b)
           : p.y != q.y     ? (p.y > q.y) - (p.y < q.y)
                            : (p.x > q.x) - (p.x < q.x);
}

bool tr_glare_view_find_sources(tr_glare_view *view, double threshold, tr_error *error)
{
    const tr_job *job = &view->run->job;
    const double least = tr_job_threshold(job, nextafter(threshold, INFINITY));
    const double peak = fmax(least, tr_job_threshold(job, PEAK_LUMINANCE));
    if (!weigh(view, view->seen, least, &view->background, error))
        return false;
    tr_glare_accumulator layer = view->all = view->background;
    if (!add_layer(view, least, peak, &layer, &view->groups, error) ||
        !add_layer(view, peak, INFINITY, &layer, &view->peaks, error))
        return false;
    if (view->source_count > 1)
        qsort(view->sources, view->source_count, sizeof *view->sources, by_falling_flux);
    return true;
}

void tr_glare_view_close(tr_glare_view *view)
{
    tr_regions_unref(view->seen);
    tr_regions_unref(view->groups);
    tr_regions_unref(view->peaks);
    free(view->sources);
}
