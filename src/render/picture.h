/* An image as the values that are measured, for showing them. */
#pragma once

#include "model/values.h"

/* Borrows its images. */
typedef struct {
    tr_image *image;
    tr_mix mix;
    tr_image *plane; /* from tr_correction_plane(), or NULL */
} tr_picture;

/* Not finite for a pixel that the reductions skip. */
double tr_picture_value(const tr_picture *picture, uint32_t x, uint32_t y);

/* The same for a whole row. */
void tr_picture_row(const tr_picture *picture, uint32_t y, double *values);

/* The median of a sample of the finite values, or NaN. */
double tr_picture_background(const tr_picture *picture);

/* Moves `pixel` to the brightest one in `box`, unless it is as bright itself. Only the position
 * of `pixel` is used, and both must lie inside the image. */
tr_rect tr_picture_brightest(const tr_picture *picture, tr_rect box, tr_rect pixel);

/* Sample `index` of `count`, which is at most the number of pixels: one pixel from each equal
 * stretch of the image, at a scattered place, so that a regular pattern cannot hide between them.
 */
tr_rect tr_sampled_pixel(const tr_image *image, uint64_t index, uint64_t count);

/* Floats have no largest value to stop at, and in a bilevel image white is no fault. */
static inline bool tr_can_clip(const tr_image_info *info)
{
    return info->whole_numbers && info->full_scale > 1;
}

/* Whether its grey, red, green or blue sample is at full scale, in an image that can clip. */
static inline bool tr_pixel_is_clipped(const tr_image *image, uint32_t x, uint32_t y)
{
    for (uint32_t channel = 0; channel < (image->info.channels < 3 ? 1 : 3); channel++)
        if (tr_image_sample(image, x, y, channel) >= image->info.full_scale)
            return true;
    return false;
}
