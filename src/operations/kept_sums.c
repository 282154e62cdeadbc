#include "operations/kept_sums.h"

#include "backends/sums_check.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Sums wrap round, so taking away is adding this many times. */
#define MINUS UINT64_MAX

static bool alloc_sums(tr_rect region, tr_sums *sums, tr_error *error)
{
    const uint32_t lines = region.width + region.height;
    *sums = (tr_sums){tr_alloc(lines, sizeof *sums->totals, error),
                      tr_alloc(lines, sizeof *sums->counts, error)};
    return sums->totals && sums->counts;
}

static void free_sums(tr_sums *sums)
{
    free(sums->totals);
    free(sums->counts);
    *sums = (tr_sums){0};
}

static bool read_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    return device->backend->sums(device, job, sums, error) &&
           tr_sums_check(device, job, sums, error);
}

/* The sums of an area's columns, or those of its rows, and where they lie in the image. */
typedef struct {
    tr_sums sums;
    int32_t first, end;
} axis_sums;

static axis_sums along(tr_axis axis, tr_rect area, const tr_sums *sums)
{
    if (axis == TR_AXIS_COLUMNS)
        return (axis_sums){*sums, area.x, area.x + (int32_t)area.width};
    return (axis_sums){{sums->totals + area.width, sums->counts + area.width},
                       area.y,
                       area.y + (int32_t)area.height};
}

/* Adds the sums of an area to those of the region, in the columns and rows that they share. */
static void add_area(tr_rect region, const tr_sums *sums, tr_rect area, const tr_sums *added,
                     uint64_t times)
{
    for (tr_axis axis = TR_AXIS_COLUMNS; axis <= TR_AXIS_ROWS; axis++) {
        const axis_sums to = along(axis, region, sums), from = along(axis, area, added);
        for (int32_t at = TR_MAX(to.first, from.first); at < TR_MIN(to.end, from.end); at++) {
            to.sums.totals[at - to.first].whole += times * from.sums.totals[at - from.first].whole;
            to.sums.counts[at - to.first] += (uint32_t)times * from.sums.counts[at - from.first];
        }
    }
}

static bool add_strip(tr_device *device, const tr_job *job, const tr_sums *sums, tr_rect strip,
                      uint64_t times, tr_error *error)
{
    if (tr_rect_is_empty(strip))
        return true;
    tr_job part = *job;
    part.region = strip;
    tr_sums added;
    const bool done = alloc_sums(strip, &added, error) && read_sums(device, &part, &added, error);
    if (done)
        add_area(job->region, sums, strip, &added, times);
    free_sums(&added);
    return done;
}

/* Adds what `outer` has above, below, left and right of `inner`, which it holds. */
static bool add_border(tr_device *device, const tr_job *job, const tr_sums *sums, tr_rect outer,
                       tr_rect inner, uint64_t times, tr_error *error)
{
    const uint32_t above = (uint32_t)(inner.y - outer.y), left = (uint32_t)(inner.x - outer.x);
    const tr_rect strips[] = {
        {outer.x, outer.y, outer.width, above},
        {outer.x, inner.y + (int32_t)inner.height, outer.width,
         outer.height - above - inner.height},
        {outer.x, inner.y, left, inner.height},
        {inner.x + (int32_t)inner.width, inner.y, outer.width - left - inner.width, inner.height},
    };
    bool done = true;
    for (size_t i = 0; done && i < TR_COUNT(strips); i++)
        done = add_strip(device, job, sums, strips[i], times, error);
    return done;
}

/* A pixel in a narrow strip costs more than one in a long row, so half of them must be saved. */
static bool is_near(tr_rect old, tr_rect region)
{
    const uint64_t shared = tr_rect_area(tr_rect_intersect(old, region));
    const uint64_t changed = tr_rect_area(old) + tr_rect_area(region) - 2 * shared;
    return 2 * changed < tr_rect_area(region);
}

static bool follow(tr_device *device, const tr_job *job, const tr_kept_region *old,
                   const tr_sums *sums, tr_error *error)
{
    const tr_rect shared = tr_rect_intersect(old->region, job->region);
    job->timing->is_partial = true;
    add_area(job->region, sums, old->region, &old->sums, 1);
    return add_border(device, job, sums, old->region, shared, MINUS, error) &&
           add_border(device, job, sums, job->region, shared, 1, error);
}

static uint64_t mask_id(const tr_job *job)
{
    return job->mask ? job->mask->id : 0;
}

/* An exact job's mosaic sites are in its mask, and its divisor is applied after the sums. */
static tr_kept_region *find(tr_kept_sums *kept, const tr_device *device, const tr_job *job)
{
    for (tr_kept_region *each = kept->kept; each < kept->kept + TR_COUNT(kept->kept); each++)
        if (each->image == job->image->id && each->mask == mask_id(job) &&
            memcmp(each->weights, job->mix.weights, sizeof each->weights) == 0 &&
            strcmp(each->device, device->info.id) == 0)
            return each;
    return NULL;
}

static bool keep(tr_kept_region *place, const tr_device *device, const tr_job *job,
                 const tr_sums *sums, double whole_ms, tr_error *error)
{
    tr_kept_region fresh = {
        .image = job->image->id, .mask = mask_id(job), .region = job->region, .whole_ms = whole_ms};
    memcpy(fresh.weights, job->mix.weights, sizeof fresh.weights);
    memcpy(fresh.device, device->info.id, sizeof fresh.device);
    if (!alloc_sums(job->region, &fresh.sums, error)) {
        free_sums(&fresh.sums);
        return false;
    }
    add_area(job->region, &fresh.sums, job->region, sums, 1);
    free_sums(&place->sums);
    *place = fresh;
    return true;
}

bool tr_gather_sums(tr_device *device, const tr_job *job, tr_kept_sums *kept, const tr_sums *sums,
                    tr_error *error)
{
    if (!kept || !tr_job_is_exact(job))
        return read_sums(device, job, sums, error);
    tr_kept_region *place = find(kept, device, job);
    if (place && place->whole_ms >= kept->quick_ms && is_near(place->region, job->region))
        return follow(device, job, place, sums, error) &&
               keep(place, device, job, sums, place->whole_ms, error);
    if (!place)
        place = &kept->kept[kept->oldest++ % TR_COUNT(kept->kept)];
    const double before_ms = job->timing->kernel_ms;
    return read_sums(device, job, sums, error) &&
           keep(place, device, job, sums, job->timing->kernel_ms - before_ms, error);
}

void tr_kept_sums_clear(tr_kept_sums *kept)
{
    for (size_t i = 0; i < TR_COUNT(kept->kept); i++)
        free_sums(&kept->kept[i].sums);
    *kept = (tr_kept_sums){.quick_ms = kept->quick_ms};
}
