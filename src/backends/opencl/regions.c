/* Statistics of many regions. Their slices and runs stay on the device, in bands that are one
 * launch each: a band's slices, and then the runs of those slices. */
#include "backends/opencl/pass.h"

#include "backends/slices.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    GPU_SLICE_PIXELS = 1 << 14,
    CPU_SLICE_PIXELS = 1 << 16,
    WORD = sizeof(uint32_t),
};

typedef struct {
    tr_cl_resident *list;
    uint32_t with_centroids;
    tr_region_accumulator *accumulators;
    uint64_t pixels, visited; /* in all the regions, and by the device's account */
} measuring;

static size_t run_bytes(const tr_slice *slice)
{
    return slice->width > 0 ? 0 : slice->run_count * sizeof(tr_pixel_run);
}

/* How many of these slices make the next band. */
static size_t band_length(const tr_cl_device *device, const tr_slice *slices, size_t count)
{
    const uint64_t most_pixels = tr_cl_pixels_per_brief_launch(device);
    /* An accumulator is larger than its slice, so this bounds the buffer for those too. */
    const uint64_t most_bytes = TR_MIN(tr_cl_shape_band_bytes(device), 64 << 20);
    uint64_t pixels = 0, bytes = 0;
    size_t length = 0;
    for (; length < count && pixels < most_pixels; length++) {
        pixels += slices[length].pixels;
        bytes += run_bytes(&slices[length]) + sizeof(tr_region_accumulator);
        if (length > 0 && bytes > most_bytes)
            break;
    }
    return length;
}

/* Returns the band's size in bytes. */
static size_t write_band(const tr_regions *regions, tr_slice *slices, size_t count, uint8_t *band)
{
    size_t at = count * sizeof *slices;
    for (tr_slice *slice = slices; slice < slices + count; at += run_bytes(slice++)) {
        slice->runs_at = (uint32_t)(at / WORD);
        if (run_bytes(slice) > 0)
            memcpy(band + at, regions->items[slice->region].runs + slice->first_run,
                   run_bytes(slice));
    }
    memcpy(band, slices, count * sizeof *slices);
    return at;
}

static bool cut_list(const tr_cl_device *device, tr_cl_resident *list, tr_error *error)
{
    const double began = tr_clock_ms();
    size_t count, bytes = 0;
    tr_slice *slices = tr_slices_cut(
        list->owner, device->gpu_shape ? GPU_SLICE_PIXELS : CPU_SLICE_PIXELS, &count, error);
    if (!slices)
        return false;
    for (size_t i = 0; i < count; i++)
        bytes += sizeof *slices + run_bytes(&slices[i]);
    uint8_t *band = list->made = tr_alloc_pages(bytes, error);
    bool done = band != NULL;
    for (size_t first = 0, length; done && first < count; first += length) {
        length = band_length(device, slices + first, count - first);
        bytes = write_band(list->owner, slices + first, length, band);
        done = tr_cl_resident_add_band(
            list, (tr_cl_rows){band, WORD, WORD, .count = (uint32_t)(bytes / WORD)}, error);
        band += bytes;
    }
    free(slices);
    device->timing->start_ms += tr_clock_ms() - began;
    return done;
}

TR_CL_RESIDENT_KIND(tr_cl_regions_kind, tr_regions, cut_list);

static bool measure_band(const tr_cl_pass *pass, measuring *work, uint32_t band, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_slice *slices = work->list->bands[band].rows.bytes;
    const size_t count = slices[0].runs_at / (sizeof *slices / WORD); /* the runs follow them */
    const size_t bytes = count * sizeof *work->accumulators;
    cl_mem list = tr_cl_resident_band(device, work->list, band, pass->job->progress, error);
    cl_mem buffer = list ? tr_cl_scratch(device, 0, bytes, error) : NULL;
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_BUFFER(list),
                                        TR_CL_VALUE(work->with_centroids),
                                        TR_CL_BUFFER(buffer),
                                        {0}};
    if (!buffer || !tr_cl_launch(device, pass->program, "measure_slices", count, arguments, error))
        return false;
    const tr_region_accumulator *partials = tr_cl_read(device, buffer, bytes, error);
    if (!partials)
        return false;
    const bool first_strip = pass->strip.y == (uint32_t)pass->job->region.y;
    work->visited +=
        tr_slices_merge(pass->job, slices, partials, count, first_strip, work->accumulators);
    work->pixels += first_strip ? tr_slices_pixels(slices, count) : 0;
    return true;
}

static bool measure_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    measuring *work = context;
    for (uint32_t band = 0; band < work->list->band_count; band++)
        if (!tr_progress_check(pass->job->progress, error) ||
            !measure_band(pass, work, band, error))
            return false;
    return true;
}

bool tr_cl_regions(tr_device *device, const tr_job *job, const tr_regions *regions,
                   bool with_centroids, tr_region_accumulator *accumulators, tr_error *error)
{
    if (regions->count == 0)
        return true;
    static const tr_cl_spec spec = {
        .files = {"cpu/summary.h", "cpu/batches.h", "stats.cl", "slices.cl", "regions.cl"},
        .group = 32};
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.limits_own_launches = true;
    /* Only the list's count of references changes. */
    measuring work = {
        .list = tr_cl_resident_use(pass.device, &tr_cl_regions_kind, (tr_regions *)regions, error),
        .with_centroids = with_centroids,
        .accumulators = accumulators};
    const uint64_t bytes = job->timing->bytes;
    if (!work.list || !tr_cl_pass_run(&pass, measure_strip, &work, error))
        return false;
    job->timing->bytes = bytes + work.pixels * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
    return tr_check_visited_of(device, work.pixels, work.visited, error);
}
