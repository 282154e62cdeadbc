/* Moments on a device, and what is found with them: a background, and clipped pixels. */
#pragma once

#include "backends/device.h"

/* Takes every finite pixel of a rectangle, at its own value. */
tr_moments_settings tr_moments_over(tr_rect rect);

/* The part of the job's region that holds the settings' rectangle. */
tr_rect tr_moments_box(const tr_job *job, const tr_moments_settings *area);

/* Reads only that part, and checks that the device saw all of it. */
bool tr_gather_moments(tr_device *device, const tr_job *job, const tr_moments_settings *area,
                       tr_moments_accumulator *accumulator, tr_error *error);

/* The level and noise of the region's corners, as a device's values; NaN if they hold none. Wild
 * pixels, and corners that are lit, are left out. */
bool tr_corner_background(tr_device *device, const tr_job *job, double *level, double *noise,
                          tr_error *error);

typedef struct {
    uint64_t count;  /* pixels at the highest stored value, in the channel that has most */
    bool at_limit;   /* that value is where the file, or a usual sensor, stops */
    bool near_limit; /* as a clipped top is after lossy compression */
} tr_clipping;

/* Looks at the samples as stored, before any mixing or correction. Unless `always_count`, the count
 * is 0 if the highest value is no limit. */
bool tr_find_clipping(tr_device *device, const tr_job *job, const tr_moments_settings *area,
                      bool always_count, tr_clipping *clipping, tr_error *error);

/* The same for the pixels of a profile's shape, as a warning. */
bool tr_warn_of_clipping(tr_device *device, const tr_job *job, const tr_shape *shape,
                         tr_result *result, tr_error *error);
