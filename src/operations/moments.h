/* Moments on a device, over a turned rectangle. */
#pragma once

#include "backends/device.h"
#include "numerics/ellipse.h"
#include "numerics/shading.h"

#define TR_LIT_DIAMETERS 1.5    /* a Gaussian has 0.5 % of its power outside this */
#define TR_LEAST_BEAM_WIDTH 1.5 /* pixels */

/* Takes every finite pixel of a rectangle, at its own value. */
tr_moments_settings tr_moments_over(tr_rect rect);

/* The same for a rectangle of so many diameters along an ellipse's axes. */
tr_moments_settings tr_moments_around(const tr_ellipse *ellipse, double diameters);

/* Makes the weights those above a background. */
void tr_moments_subtract(tr_moments_settings *area, const tr_shading *background);

/* Whether a pixel is in the settings' rectangle. */
bool tr_moments_hold(const tr_moments_settings *area, double x, double y);

/* The part of the job's region that holds the settings' rectangle. */
tr_rect tr_moments_box(const tr_job *job, const tr_moments_settings *area);

/* Reads only that part, and checks that the device saw all of it. */
bool tr_gather_moments(tr_device *device, const tr_job *job, const tr_moments_settings *area,
                       tr_moments_accumulator *accumulator, tr_error *error);

/* One pixel as a device has it, or the neighbours that it is compared with, worked out here. A
 * value is not finite if the pixel is skipped, or is outside the region. */
double tr_device_value(const tr_job *job, int64_t x, int64_t y);
void tr_read_neighbours(const tr_job *job, int64_t x, int64_t y, double values[TR_NEIGHBOURS]);
