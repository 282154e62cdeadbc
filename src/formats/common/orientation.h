/* The eight ways in which stored rows can lie on the display, numbered as in EXIF and TIFF. */
#pragma once

#include "model/image.h"

typedef enum {
    TR_ORIENTATION_UPRIGHT = 1,
    TR_ORIENTATION_MIRRORED,
    TR_ORIENTATION_TURNED_180,
    TR_ORIENTATION_FLIPPED,
    TR_ORIENTATION_TRANSPOSED,
    TR_ORIENTATION_TURNED_CLOCKWISE,
    TR_ORIENTATION_TRANSVERSE,
    TR_ORIENTATION_TURNED_ANTICLOCKWISE,
} tr_orientation;

/* Upright for any number that is not an orientation. */
tr_orientation tr_orientation_from_number(uint32_t number);

static inline bool tr_orientation_swaps_axes(tr_orientation orientation)
{
    return orientation >= TR_ORIENTATION_TRANSPOSED;
}

static inline bool tr_orientation_reverses_rows(tr_orientation orientation)
{
    return orientation == TR_ORIENTATION_TURNED_180 || orientation == TR_ORIENTATION_FLIPPED;
}

/* Makes the description of a stored image that of the displayed one. */
void tr_orientation_describe(tr_orientation orientation, tr_image_info *info);

/* Applies, in place, an orientation that keeps the axes to `count` rows of such an image. */
void tr_orient_rows(tr_orientation orientation, const tr_image_info *info, void *pixels,
                    uint32_t count);

/* Applies an orientation that swaps the axes. */
void tr_orient_image(tr_orientation orientation, const tr_image *stored, tr_image *displayed);
