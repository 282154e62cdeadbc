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

static bool use_plane(tr_cl_device *device, const tr_cl_resident_kind *kind, void *owner,
                      tr_cl_resident **plane, tr_error *error)
{
    *plane = owner ? tr_cl_resident_use(device, kind, owner, error) : NULL;
    return !owner || *plane;
}

static bool use_planes(tr_cl_pass *pass, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_job *job = pass->job;
    tr_cl_residents_sweep(device);
    return use_plane(device, &tr_cl_image_kind, job->image, &pass->planes.pixels, error) &&
           use_plane(device, &tr_cl_correction_kind, job->correction, &pass->planes.correction,
                     error) &&
           use_plane(device, &tr_cl_mask_kind, job->mask, &pass->planes.mask, error);
}

bool tr_cl_pass_begin(tr_cl_pass *pass, tr_device *device, const tr_job *job,
                      const tr_cl_spec *spec, tr_error *error)
{
    tr_cl_device *cl = (tr_cl_device *)device;
    const tr_image_info *info = &job->image->info;
    cl->timing = job->timing;
    tr_cl_spec whole = {.files = {"instructions.cl", "pixels.cl", "chunks.cl"},
                        .group = spec->group};
    if (!cl->gpu_shape)
        whole = (tr_cl_spec){.files = {"pixels.cl", "cpu/vectors.h", "cpu/runs.h"}, .group = 1};
    size_t count = 3;
    for (size_t i = 0; i < TR_COUNT(spec->files) && spec->files[i]; i++)
        if (!cl->gpu_shape || strncmp(spec->files[i], "cpu/", 4) != 0)
            whole.files[count++] = spec->files[i];
    const size_t frame_bytes = tr_cl_frame_bytes(cl, job->correction);
    const tr_image *framed = frame_bytes > 0 ? job->correction : NULL;
    device->frame_bytes = 2 * frame_bytes;
    snprintf(whole.options, sizeof whole.options,
             "-DSAMPLE_BYTES=%zu -DCHANNELS=%u -DLINEAR=%d -DCORRECTED=%d -DFRAME_BYTES=%zu "
             "-DHAS_FLAT=%d -DMASKED=%d -DREAL_LUMA=%d %s",
             tr_sample_size(info->sample), info->channels, job->mix.linear, job->correction != NULL,
             frame_bytes, framed && framed->frames.flat, job->mask != NULL,
             cl->gpu_shape && !tr_job_is_exact(job) && job->mix.divisor != 1, spec->options);
    *pass = (tr_cl_pass){.device = cl, .job = job, .program = tr_cl_program_get(cl, &whole, error)};
    if (!pass->program || !use_planes(pass, error))
        return false;
    pass->group = tr_cl_program_group(pass->program);
    pass->most_rows = (uint32_t)TR_MIN(
        tr_divide_up(tr_cl_pixels_per_brief_launch(cl), job->region.width), info->height);
    pass->strip = tr_job_strip(job);
    pass->strip.flat_mean = framed ? framed->frames.mean : 0;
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

uint64_t tr_cl_pixels_per_brief_launch(const tr_cl_device *device)
{
    return device->gpu_shape ? tr_cl_pixels_per_launch(device)
                             : (uint64_t)device->base.info.compute_units * BRIEF_PIXELS_PER_CORE;
}

/* Finds the buffers for the strip's first row, and cuts the strip short where one of them ends. */
static bool enter_bands(tr_cl_pass *pass, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_progress *progress = pass->job->progress;
    tr_strip *strip = &pass->strip;
    tr_cl_plane_band pixels, correction, mask;
    if (!tr_cl_plane_enter(device, pass->planes.pixels, strip->y, progress, &pixels, error) ||
        !tr_cl_plane_enter(device, pass->planes.correction, strip->y, progress, &correction,
                           error) ||
        !tr_cl_plane_enter(device, pass->planes.mask, strip->y, progress, &mask, error))
        return false;
    pass->pixels = pixels.buffer;
    strip->pitch = pixels.pitch;
    strip->top_row = pixels.top_row;
    pass->correction = correction.buffer;
    strip->correction_pitch = correction.pitch;
    strip->correction_top_row = correction.top_row;
    pass->mask = mask.buffer;
    strip->mask_pitch = mask.pitch;
    strip->mask_top_row = mask.top_row;
    const uint32_t end = TR_MIN(pixels.end_row, TR_MIN(correction.end_row, mask.end_row));
    strip->height = TR_MIN(strip->height, end - strip->y);
    return true;
}

bool tr_cl_pass_run(tr_cl_pass *pass, tr_cl_visit visit, void *context, tr_error *error)
{
    const tr_job *job = pass->job;
    const uint32_t end = (uint32_t)job->region.y + job->region.height;
    const uint64_t strip_rows = TR_MIN(
        tr_divide_up(tr_cl_pixels_per_launch(pass->device), job->region.width), pass->most_rows);
    tr_strip *strip = &pass->strip;
    for (strip->y = (uint32_t)job->region.y; strip->y < end; strip->y += strip->height) {
        strip->height = pass->limits_own_launches ? end - strip->y
                                                  : (uint32_t)TR_MIN(end - strip->y, strip_rows);
        if (!tr_progress_check(job->progress, error) || !enter_bands(pass, error) ||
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
    const uint32_t per_group = pass->device->gpu_shape ? pass->group : 256;
    return (uint32_t)TR_MIN(tr_divide_up(count, per_group), 8 * tr_cl_busy_groups(pass));
}

uint32_t tr_cl_value_groups(const tr_cl_pass *pass)
{
    const uint64_t area = (uint64_t)pass->strip.width * pass->strip.height;
    const uint64_t least = pass->device->gpu_shape ? 32 * pass->group : 1 << 16;
    return (uint32_t)TR_MIN(tr_divide_up(area, least), 2 * tr_cl_busy_groups(pass));
}
