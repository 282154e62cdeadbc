/* Turns a raw photo into linear colour, so that each pixel has a luminance. Nothing is
 * interpolated: the four sites of a cell of the mosaic all get that cell's red, mean green and
 * blue. */
#pragma once

#include "model/image.h"

/* Whether it is a raw photo that can be developed. */
bool tr_can_develop(const tr_image_info *info);

/* Makes the description of such a photo that of the developed one. Its samples are floats in the
 * camera's own colours, from 0 at black to 1 at white. */
void tr_describe_developed(tr_image_info *info);

/* The caller owns the reference. */
tr_image *tr_develop(const tr_image *raw, tr_error *error);
