#include "operations/run.h"

#include "model/luminance.h"
#include "operations/accumulated.h"

#include <inttypes.h>
#include <string.h>

/* A smaller region's mask is made in less time than a device takes to start on it. */
#define LEAST_CACHED_PIXELS (UINT64_C(1) << 18)

const tr_parameter tr_parameter_background = {
    .name = "background",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME",
    .expected = "a region's name",
    .help = "take this region's mean as the background",
};

void tr_cached_mask_ref(void *mask)
{
    tr_mask_ref(mask);
}

void tr_cached_mask_unref(void *mask)
{
    tr_mask_unref(mask);
}

static bool make_mask(void *context, void **made, tr_error *error)
{
    const tr_run *run = context;
    tr_mask *mask = *made = tr_mask_new(run->region->box, error);
    if (!mask)
        return false;
    tr_region_fill(run->region, mask, true);
    tr_mask_intersect(mask, run->usable);
    return true;
}

bool tr_run_open_region(const tr_run *all, uint32_t index, tr_run *one, tr_error *error)
{
    const tr_region *region = &all->regions->items[index];
    *one = *all;
    one->region = region;
    one->job.region = region->box;
    if (region->area == tr_rect_area(region->box)) {
        one->job.mask = tr_mask_ref(all->usable);
        return true;
    }
    void *mask = NULL;
    bool done;
    if (tr_rect_area(region->box) < LEAST_CACHED_PIXELS) {
        done = make_mask(one, &mask, error);
    } else {
        tr_text key = {0};
        tr_key_add(&key, all->regions->id);
        tr_key_add(&key, index);
        tr_key_add(&key, all->usable ? all->usable->id : 0);
        done = tr_cache_get(all->masks, &key, make_mask, one, &mask, error);
    }
    one->job.mask = mask;
    return done;
}

void tr_run_close_region(tr_run *one)
{
    tr_mask_unref(one->job.mask);
}

bool tr_run_region_stats(const tr_run *all, uint32_t index, tr_stats_accumulator *stats,
                         tr_error *error)
{
    *stats = (tr_stats_accumulator){0};
    if (all->regions->items[index].area == 0)
        return true;
    tr_run one;
    const bool done = tr_run_open_region(all, index, &one, error) &&
                      tr_gather_stats(one.device, &one.job, TR_AXIS_DEFAULT, stats, error);
    tr_run_close_region(&one);
    return done;
}

bool tr_run_find_region(const tr_run *run, const tr_parameter *parameter, uint32_t *index,
                        tr_error *error)
{
    const char *wanted = tr_string(run->arguments, parameter);
    for (*index = 0; *index < run->regions->count; ++*index) {
        const char *name = run->regions->items[*index].name;
        if (name && strcmp(name, wanted) == 0)
            return true;
    }
    return tr_fail(error, TR_ERROR_USAGE, "--%s: no one region is called '%s'", parameter->name,
                   wanted);
}

void tr_warn_if_saturated(const tr_run *run, const tr_parameter *parameter, uint32_t index,
                          tr_result *result)
{
    const uint64_t count =
        run->saturated ? tr_region_count_in(&run->regions->items[index], run->saturated) : 0;
    if (count > 0)
        tr_result_warn(result, "the %s has %" PRIu64 " saturated pixel%s", parameter->name, count,
                       count == 1 ? "" : "s");
}

bool tr_run_measure_background(tr_run *all, tr_error *error)
{
    all->background = NAN;
    all->background_index = TR_ALL_REGIONS;
    if (!tr_given(all->arguments, &tr_parameter_background))
        return true;
    if (!tr_run_find_region(all, &tr_parameter_background, &all->background_index, error) ||
        !tr_run_region_stats(all, all->background_index, &all->background_stats, error))
        return false;
    all->background = tr_stats_mean(&all->job, &all->background_stats);
    return true;
}

void tr_warn_unless_linear(const tr_run *run, tr_result *result)
{
    if (tr_is_encoded_picture(&run->job.image->info) && !run->job.mix.linear)
        tr_result_warn(result, "the colours are taken as proportional to the light; if they are "
                               "sRGB, give --linear");
}
