/* Images and masks on a device, in bands of rows that each fit one buffer. A band also holds the
 * row above and the row below it, for the operations that look at neighbours. */
#pragma once

#include "backends/opencl/resident.h"

extern const tr_cl_resident_kind tr_cl_image_kind, tr_cl_correction_kind, tr_cl_mask_kind;

/* The bytes of a sample if the device holds a correction, which may be NULL, as a dark and a flat
 * for each pixel. That is a half or a quarter of its plane. Otherwise 0. */
size_t tr_cl_frame_bytes(const tr_cl_device *device, const tr_image *correction);

/* The band of a plane that is for one row of the image. */
typedef struct {
    cl_mem buffer;
    uint64_t pitch;
    uint32_t top_row; /* the image row with which the buffer begins */
    uint32_t end_row; /* the first that another band is for */
} tr_cl_plane_band;

/* Sends that band if it is not there. A plane of NULL gives no buffer, and no end. */
bool tr_cl_plane_enter(tr_cl_device *device, tr_cl_resident *plane, uint32_t y,
                       const tr_progress *progress, tr_cl_plane_band *band, tr_error *error);
