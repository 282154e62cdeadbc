#include "backends/opencl/pass.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The costliest of our steps take a core about ten milliseconds for these. */
#define BRIEF_PIXELS_PER_CORE (1 << 21)

static bool prepare_decoding(tr_cl_device *device, const tr_image_info *info, tr_error *error)
{
    if (device->decoded && device->decoded_full_scale == info->full_scale &&
        tr_transfer_equal(&device->decoded_transfer, &info->transfer))
        return true;
    const double began = tr_clock_ms();
    double *table = tr_transfer_table_new(&info->transfer, info->full_scale, error);
    if (!table)
        return false;
    tr_cl_release_buffer(&device->decoded);
    cl_int status;
    device->decoded = clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                     TR_TRANSFER_TABLE_SIZE * sizeof *table, table, &status);
    device->decoded_transfer = info->transfer;
    device->decoded_full_scale = info->full_scale;
    free(table);
    device->timing->start_ms += tr_clock_ms() - began;
    return tr_cl_check(device, status, "clCreateBuffer", error);
}

static bool hold_images(tr_cl_device *device, const tr_job *job, tr_error *error)
{
    uint32_t band_rows = tr_cl_band_rows(device, job->image);
    if (job->correction)
        band_rows = TR_MIN(band_rows, tr_cl_band_rows(device, job->correction));
    if (band_rows == 0)
        return tr_fail(error, TR_ERROR_DEVICE,
                       "the image is too wide for the buffers of %s; choose another device",
                       device->base.info.id);
    if (!job->correction)
        tr_cl_resident_drop(&device->correction);
    return tr_cl_resident_hold(device, &device->pixels, job->image, band_rows, error) &&
           (!job->correction ||
            tr_cl_resident_hold(device, &device->correction, job->correction, band_rows, error));
}

static tr_strip describe_pixels(const tr_cl_device *device, const tr_job *job)
{
    const tr_image_info *info = &job->image->info;
    tr_strip strip = {
        .pitch = device->pixels.pitch,
        .correction_pitch = device->correction.pitch,
        .divisor = job->mix.divisor,
        .inverse_divisor = 1.0 / job->mix.divisor,
        .picked = job->mix.divisor == 1 ? job->mix.picked : TR_PICK_LUMA,
        .x = (uint32_t)job->region.x,
        .width = job->region.width,
        .image_width = info->width,
        .image_height = info->height,
    };
    memcpy(strip.weights, job->mix.weights, sizeof strip.weights);
    return strip;
}

bool tr_cl_pass_begin(tr_cl_pass *pass, tr_device *device, const tr_job *job,
                      const tr_cl_spec *spec, tr_error *error)
{
    tr_cl_device *cl = (tr_cl_device *)device;
    const tr_image_info *info = &job->image->info;
    cl->timing = job->timing;
    tr_cl_spec whole = {.files = {"pixels.cl"}, .group = cl->gpu_shape ? spec->group : 1};
    memcpy(whole.files + 1, spec->files, sizeof whole.files - sizeof whole.files[0]);
    snprintf(whole.options, sizeof whole.options,
             "-DSAMPLE_BYTES=%zu -DCHANNELS=%u -DLINEAR=%d -DCORRECTED=%d %s",
             tr_sample_size(info->sample), info->channels, job->mix.linear, job->correction != NULL,
             spec->options);
    *pass = (tr_cl_pass){.device = cl, .job = job, .program = tr_cl_program_get(cl, &whole, error)};
    if (!pass->program || !hold_images(cl, job, error))
        return false;
    pass->group = tr_cl_program_group(pass->program);
    /* A launch cannot be cancelled, and on a CPU a drag's next profile would wait behind it. */
    const uint64_t brief = (uint64_t)device->info.compute_units * BRIEF_PIXELS_PER_CORE;
    pass->most_rows = cl->gpu_shape
                          ? info->height
                          : (uint32_t)TR_MIN(tr_divide_up(brief, job->region.width), info->height);
    pass->strip = describe_pixels(cl, job);
    if (!job->mix.linear)
        return true;
    const bool prepared = prepare_decoding(cl, info, error);
    pass->decoded = cl->decoded;
    return prepared;
}

/* A compute unit of the slowest GPUs does the costliest of our steps on 2²² pixels in about a tenth
 * of a second; doubles made of integers cost some thirty times more. A CPU has no watchdog, and is
 * limited only so that a cancellation of its quickest work is noticed too. */
uint64_t tr_cl_pixels_per_launch(const tr_cl_device *device)
{
    const tr_device_info *info = &device->base.info;
    const uint32_t per_unit = !device->gpu_shape ? 26 : info->has_fp64 ? 22 : 17;
    return TR_MIN((uint64_t)info->compute_units << per_unit, UINT64_C(1) << 30);
}

static bool enter_band(tr_cl_pass *pass, uint32_t band, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_progress *progress = pass->job->progress;
    pass->strip.top_row = tr_cl_resident_top_row(&device->pixels, band);
    pass->pixels = tr_cl_resident_band(device, &device->pixels, band, progress, error);
    if (!pass->pixels || !pass->job->correction)
        return pass->pixels != NULL;
    pass->correction = tr_cl_resident_band(device, &device->correction, band, progress, error);
    return pass->correction != NULL;
}

bool tr_cl_pass_run(tr_cl_pass *pass, tr_cl_visit visit, void *context, tr_error *error)
{
    const tr_job *job = pass->job;
    const uint32_t band_rows = pass->device->pixels.band_rows;
    const uint32_t end = (uint32_t)job->region.y + job->region.height;
    const uint64_t strip_rows = TR_MIN(
        tr_divide_up(tr_cl_pixels_per_launch(pass->device), job->region.width), pass->most_rows);
    tr_strip *strip = &pass->strip;
    for (strip->y = (uint32_t)job->region.y; strip->y < end; strip->y += strip->height) {
        const uint32_t band = strip->y / band_rows;
        strip->height =
            (uint32_t)TR_MIN(TR_MIN((band + 1) * band_rows, end) - strip->y, strip_rows);
        if (!tr_progress_check(job->progress, error) || !enter_band(pass, band, error) ||
            !visit(pass, context, error)) {
            tr_cl_abandon(pass->device);
            return false;
        }
    }
    job->timing->bytes += tr_job_bytes(job, job->region);
    return true;
}

uint32_t tr_cl_busy_groups(const tr_cl_pass *pass)
{
    const uint32_t units = pass->device->base.info.compute_units;
    return pass->device->gpu_shape ? units * TR_MIN(1024 / pass->group, 16) : units * 4;
}

uint32_t tr_cl_share_groups(const tr_cl_pass *pass, uint64_t count)
{
    const uint32_t per_group = pass->device->gpu_shape ? pass->group : 1024;
    return (uint32_t)TR_MIN(tr_divide_up(count, per_group), 8 * tr_cl_busy_groups(pass));
}

uint32_t tr_cl_value_groups(const tr_cl_pass *pass)
{
    const uint64_t area = (uint64_t)pass->strip.width * pass->strip.height;
    const uint64_t least = pass->device->gpu_shape ? 32 * pass->group : 1 << 16;
    return (uint32_t)TR_MIN(tr_divide_up(area, least), 2 * tr_cl_busy_groups(pass));
}
