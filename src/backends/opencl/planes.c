#include "backends/opencl/planes.h"

#include "base/memory.h"

#include <math.h>

/* Counted from the plane's own first row. */
static uint32_t first_row_held(const tr_cl_resident *plane, uint32_t band)
{
    return TR_MAX(band * plane->band_rows, 1) - 1;
}

static bool cut_rows(const tr_cl_device *device, tr_cl_resident *plane, tr_cl_rows all,
                     uint64_t most_bytes, tr_error *error)
{
    const uint64_t fitting = most_bytes / all.pitch;
    if (fitting < all.count && fitting <= 2)
        return tr_fail(error, TR_ERROR_DEVICE,
                       "the image is too wide for the buffers of %s; choose another device",
                       device->base.info.id);
    plane->band_rows = fitting >= all.count ? all.count : (uint32_t)fitting - 2;
    for (uint32_t band = 0; band * plane->band_rows < all.count; band++) {
        const uint32_t first = first_row_held(plane, band);
        tr_cl_rows rows = all;
        rows.bytes = (uint8_t *)all.bytes + first * all.row_bytes;
        rows.count = TR_MIN((band + 1) * plane->band_rows + 1, all.count) - first;
        if (!tr_cl_resident_add_band(plane, rows, error))
            return false;
    }
    return true;
}

/* The GPU shape loads 16 aligned bytes a channel, so rows are padded to that, and long rows to
 * whole memory transactions. The CPU shape reads the image as it is. */
static size_t pitch_for(const tr_cl_device *device, const tr_image *image)
{
    if (!device->gpu_shape)
        return image->row_bytes;
    const size_t pitch = tr_round_up(image->row_bytes, 16 * image->info.channels);
    return pitch > 1024 ? tr_round_up(pitch, 128) : pitch;
}

static bool cut_image(const tr_cl_device *device, tr_cl_resident *plane, tr_error *error)
{
    const tr_image *image = plane->owner;
    const tr_cl_rows all = {image->pixels, image->row_bytes, pitch_for(device, image),
                            .count = image->info.height};
    return cut_rows(device, plane, all, tr_cl_pixel_band_bytes(device), error);
}

size_t tr_cl_frame_bytes(const tr_cl_device *device, const tr_image *correction)
{
    return correction && device->gpu_shape && device->base.info.has_fp64
               ? correction->frames.sample_bytes
               : 0;
}

/* As pair_of in pixels.cl reads them. Without a flat field, a 1 stands in its place. */
static void pack_frames(const void *owner, const void *row, void *packed)
{
    const tr_image *plane = owner, *flat = plane->frames.flat;
    const uint32_t y =
        (uint32_t)(((const uint8_t *)row - (uint8_t *)plane->pixels) / plane->row_bytes);
    const double *pairs = row;
    for (size_t x = 0; x < plane->info.width; x++) {
        if (!isfinite(pairs[2 * x]) || !isfinite(pairs[2 * x + 1]))
            continue;
        const double both[] = {pairs[2 * x], flat ? tr_image_sample(flat, (uint32_t)x, y, 0) : 1};
        for (size_t i = 0; i < 2; i++)
            if (plane->frames.sample_bytes == sizeof(float))
                ((float *)packed)[2 * x + i] = (float)both[i];
            else
                ((uint16_t *)packed)[2 * x + i] = (uint16_t)both[i];
    }
}

/* In the GPU shape its rows are padded to the 16 pixels of the widest chunk. */
static bool cut_correction(const tr_cl_device *device, tr_cl_resident *plane, tr_error *error)
{
    const tr_image *image = plane->owner;
    const size_t frame_bytes = tr_cl_frame_bytes(device, image);
    const size_t width = tr_round_up(image->info.width, device->gpu_shape ? 16 : 1);
    const tr_cl_rows all = {.bytes = image->pixels,
                            .row_bytes = image->row_bytes,
                            .pitch = width * 2 * (frame_bytes ? frame_bytes : sizeof(double)),
                            .count = image->info.height,
                            .pack = frame_bytes ? pack_frames : NULL,
                            .owner = image};
    return cut_rows(device, plane, all, tr_cl_pixel_band_bytes(device), error);
}

static bool cut_mask(const tr_cl_device *device, tr_cl_resident *plane, tr_error *error)
{
    const tr_mask *mask = plane->owner;
    const size_t row_bytes = mask->row_words * sizeof *mask->words;
    plane->top = (uint32_t)mask->box.y;
    return cut_rows(device, plane,
                    (tr_cl_rows){mask->words, row_bytes, row_bytes, .count = mask->box.height},
                    tr_cl_shape_band_bytes(device), error);
}

TR_CL_RESIDENT_KIND(tr_cl_image_kind, tr_image, cut_image);
TR_CL_RESIDENT_KIND(tr_cl_correction_kind, tr_image, cut_correction);
TR_CL_RESIDENT_KIND(tr_cl_mask_kind, tr_mask, cut_mask);

bool tr_cl_plane_enter(tr_cl_device *device, tr_cl_resident *plane, uint32_t y,
                       const tr_progress *progress, tr_cl_plane_band *band, tr_error *error)
{
    *band = (tr_cl_plane_band){.end_row = UINT32_MAX};
    if (!plane)
        return true;
    const uint32_t index = (y - plane->top) / plane->band_rows;
    *band = (tr_cl_plane_band){.buffer = tr_cl_resident_band(device, plane, index, progress, error),
                               .pitch = plane->bands[index].rows.pitch,
                               .top_row = plane->top + first_row_held(plane, index),
                               .end_row = plane->top + (index + 1) * plane->band_rows};
    return band->buffer != NULL;
}
