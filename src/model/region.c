#include "model/region.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static tr_rect rect_of(tr_pixel_run run)
{
    return (tr_rect){(int32_t)run.x, (int32_t)run.y, run.length, 1};
}

bool tr_region_add_run(tr_region *region, tr_pixel_run run, tr_error *error)
{
    if (run.length == 0)
        return true;
    tr_pixel_run *last = region->run_count ? &region->runs[region->run_count - 1] : NULL;
    if (last && last->y == run.y && last->x + last->length == run.x) {
        last->length += run.length;
    } else {
        if (!tr_grow(&region->runs, region->run_count, sizeof run, error))
            return false;
        region->runs[region->run_count++] = run;
    }
    region->box = tr_rect_union(region->box, rect_of(run));
    region->area += run.length;
    return true;
}

bool tr_region_copy(const tr_region *region, tr_region *copy, tr_error *error)
{
    *copy = *region;
    copy->name = tr_copy_string(region->name, error);
    copy->runs = region->runs ? tr_alloc(region->run_count, sizeof *copy->runs, error) : NULL;
    if (copy->runs)
        memcpy(copy->runs, region->runs, region->run_count * sizeof *copy->runs);
    if (copy->name && (copy->runs || !region->runs))
        return true;
    tr_region_clear(copy);
    return false;
}

void tr_region_clear(tr_region *region)
{
    free(region->name);
    free(region->runs);
    *region = (tr_region){0};
}

void tr_region_fill(const tr_region *region, tr_mask *mask, bool set)
{
    for (size_t i = 0; i < tr_region_run_count(region); i++)
        tr_mask_fill(mask, rect_of(tr_region_run(region, i)), set);
}

uint64_t tr_region_count_sites(const tr_region *region, tr_sites sites)
{
    if (!sites)
        return region->area;
    uint64_t count = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++)
        count += tr_sites_count(sites, rect_of(tr_region_run(region, i)));
    return count;
}

uint64_t tr_region_count_in(const tr_region *region, const tr_mask *mask)
{
    if (!mask)
        return region->area;
    uint64_t count = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++)
        count += tr_mask_count(mask, rect_of(tr_region_run(region, i)));
    return count;
}

tr_regions *tr_regions_new(tr_error *error)
{
    static _Atomic uint64_t last_id;
    tr_regions *regions = tr_alloc(1, sizeof *regions, error);
    if (regions) {
        regions->id = atomic_fetch_add(&last_id, 1) + 1;
        atomic_init(&regions->references, 1);
    }
    return regions;
}

bool tr_check_region_count(uint64_t count, tr_error *error)
{
    return count <= TR_MAX_REGIONS ||
           tr_fail(error, TR_ERROR_INPUT, "there are more than %d regions, which is the limit",
                   TR_MAX_REGIONS);
}

bool tr_check_run_count(uint64_t count, tr_error *error)
{
    return count <= TR_MAX_RUNS ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the regions are too intricate: they make more than %d runs of pixels along the "
                   "rows, which is the limit",
                   TR_MAX_RUNS);
}

bool tr_regions_add(tr_regions *regions, tr_region *region, tr_error *error)
{
    if (region->area == tr_rect_area(region->box)) {
        free(region->runs);
        region->runs = NULL;
        region->run_count = 0;
    }
    if (!tr_check_region_count(regions->count + 1, error) ||
        !tr_check_run_count(regions->run_count + region->run_count, error) ||
        !tr_grow(&regions->items, regions->count, sizeof *region, error)) {
        tr_region_clear(region);
        return false;
    }
    regions->run_count += region->run_count;
    regions->items[regions->count++] = *region;
    *region = (tr_region){0};
    return true;
}

tr_regions *tr_regions_ref(tr_regions *regions)
{
    if (regions)
        atomic_fetch_add(&regions->references, 1);
    return regions;
}

void tr_regions_unref(tr_regions *regions)
{
    if (!regions || atomic_fetch_sub(&regions->references, 1) > 1)
        return;
    for (uint32_t i = 0; i < regions->count; i++)
        tr_region_clear(&regions->items[i]);
    free(regions->items);
    free(regions);
}
