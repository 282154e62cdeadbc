#include "backends/slices.h"

#include "base/memory.h"

#include <stdlib.h>

static tr_slice slice_from(const tr_regions *regions, uint32_t index, uint32_t first,
                           uint32_t pixels)
{
    const tr_region *region = &regions->items[index];
    const tr_rect box = region->box;
    tr_slice slice = {.region = index,
                      .first_run = first,
                      .left = (uint32_t)box.x,
                      .top = (uint32_t)box.y,
                      .width = region->runs ? 0 : box.width};
    const uint32_t most = (uint32_t)TR_MIN(tr_region_run_count(region) - first, TR_SLICE_RUNS);
    /* Most regions are one slice, and their runs need not be looked at. */
    if (region->area <= pixels && most == tr_region_run_count(region)) {
        slice.run_count = most;
        slice.pixels = (uint32_t)region->area;
    }
    while (slice.run_count < most && slice.pixels < pixels)
        slice.pixels += tr_region_run(region, first + slice.run_count++).length;
    return slice;
}

tr_slice *tr_slices_cut(const tr_regions *regions, uint32_t pixels, size_t *count, tr_error *error)
{
    tr_slice *slices = NULL;
    *count = 0;
    for (uint32_t index = 0; index < regions->count; index++) {
        uint32_t first = 0;
        do {
            if (!tr_grow(&slices, *count, sizeof *slices, error)) {
                free(slices);
                return NULL;
            }
            slices[*count] = slice_from(regions, index, first, pixels);
            first += slices[(*count)++].run_count;
        } while (first < tr_region_run_count(&regions->items[index]));
    }
    return slices;
}

uint64_t tr_slices_pixels(const tr_slice *slices, size_t count)
{
    uint64_t pixels = 0;
    for (size_t i = 0; i < count; i++)
        pixels += slices[i].pixels;
    return pixels;
}

uint64_t tr_slices_merge(const tr_slice *slices, const tr_region_accumulator *partials,
                         size_t count, bool starting, tr_region_accumulator *accumulators)
{
    uint64_t visited = 0;
    for (size_t i = 0; i < count; i++) {
        visited += partials[i].stats.count + partials[i].stats.skipped;
        if (starting && slices[i].first_run == 0)
            accumulators[slices[i].region] = partials[i];
        else
            tr_region_accumulator_merge(&accumulators[slices[i].region], partials[i]);
    }
    return visited;
}
