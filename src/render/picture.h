/* An image as the values that are measured, for showing them. */
#pragma once

#include "model/mask.h"
#include "model/scaling.h"
#include "model/values.h"

/* Borrows its images and masks. */
typedef struct {
    tr_image *image;
    tr_mix mix;
    tr_image *plane;    /* from tr_correction_plane(), or NULL */
    tr_mask *usable;    /* the pixels that are not skipped; NULL for all */
    tr_mask *saturated; /* NULL for none */
    tr_scaling scaling; /* into the unit, after the correction; its factor is not negative */
} tr_picture;

/* False for a pixel that has no data, or that the analysis skips. */
static inline bool tr_picture_holds(const tr_picture *picture, uint32_t x, uint32_t y)
{
    return tr_mask_holds(picture->usable, x, y) &&
           tr_mask_holds(tr_mix_data(&picture->mix, picture->image), x, y);
}

/* In the unit. Not finite for a pixel that the reductions skip. */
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

/* The measurements warn of these same pixels. */
static inline bool tr_pixel_is_clipped(const tr_picture *picture, uint32_t x, uint32_t y)
{
    return picture->saturated && tr_mask_holds(picture->saturated, x, y);
}
