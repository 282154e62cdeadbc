#include "backends/slices.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    SLICES_PER_MERGE = 2048,
};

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

typedef struct {
    const tr_slice *slices;
    const tr_region_accumulator *partials;
    size_t count;
    uint32_t tasks;
    bool starting;
    tr_region_accumulator *accumulators;
    _Atomic uint64_t visited;
} merging;

/* Tasks meet where a region begins, so each region is merged by one of them. */
static size_t task_start(const merging *work, uint32_t task)
{
    size_t at = work->count * task / work->tasks;
    while (at > 0 && at < work->count && work->slices[at].first_run > 0)
        at++;
    return at;
}

static void merge_some(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    merging *work = context;
    uint64_t visited = 0;
    for (size_t i = task_start(work, task), end = task_start(work, task + 1); i < end; i++) {
        const tr_region_accumulator *partial = &work->partials[i];
        tr_region_accumulator *whole = &work->accumulators[work->slices[i].region];
        visited += partial->stats.count + partial->stats.skipped;
        if (work->starting && work->slices[i].first_run == 0)
            *whole = *partial;
        else
            tr_region_accumulator_merge(whole, *partial);
    }
    atomic_fetch_add(&work->visited, visited);
}

uint64_t tr_slices_merge(const tr_job *job, const tr_slice *slices,
                         const tr_region_accumulator *partials, size_t count, bool starting,
                         tr_region_accumulator *accumulators)
{
    /* One core takes longer to copy 10,000 accumulators than a GPU does to work them out. */
    const uint32_t tasks =
        job->one_thread ? 1 : (uint32_t)TR_MIN(count / SLICES_PER_MERGE + 1, tr_thread_count());
    merging work = {slices, partials, count, tasks, starting, accumulators, 0};
    tr_parallel_for(tasks, merge_some, &work);
    return atomic_load(&work.visited);
}
