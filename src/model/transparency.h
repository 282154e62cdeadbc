/* Finds the pixels whose alpha is 0. An image without alpha has none. */
#pragma once

#include "model/image.h"

bool tr_row_has_transparent(const tr_image *image, uint32_t y);

/* Those pixels, in a mask for the caller to release. It is NULL if there are none. */
bool tr_find_transparent(const tr_image *image, tr_mask **mask, tr_error *error);
