/* Draws the visible part of an image, at a cost that depends on the screen and not on the image. */
#pragma once

#include "view/display.h"
#include "view/viewport.h"

/* The colour of a pixel that is NaN or infinite, which no grey can be mistaken for. */
#define TR_NOT_FINITE_COLOUR UINT32_C(0xffc061cb)

/* `width` × `height` device pixels that cover the viewport, as 0xAARRGGBB, transparent outside the
 * image. Each shows the image pixel under its centre. The caller frees them. */
uint32_t *tr_render(const tr_image *image, const tr_display *display, const tr_viewport *viewport,
                    uint32_t width, uint32_t height, tr_error *error);
