/* Draws the visible part of an image, at a cost that depends on the screen and not on the image. */
#pragma once

#include "render/display.h"
#include "render/standouts.h"
#include "render/viewport.h"

/* Colours that are in no map: of a pixel that is NaN or infinite, and of one marked as clipped. */
#define TR_NOT_FINITE_COLOUR UINT32_C(0xffc061cb)
#define TR_CLIPPED_COLOUR UINT32_C(0xffff0000)

/* The colour of one pixel of the image, as 0xFFRRGGBB. */
uint32_t tr_render_pixel(const tr_picture *picture, const tr_display *display, uint32_t x,
                         uint32_t y);

/* `width` × `height` device pixels that cover the viewport, as 0xAARRGGBB, transparent outside the
 * image. Each shows the image pixel under its centre, or else one of the standouts's that falls in
 * it. The standouts may be NULL. The caller frees the pixels. */
uint32_t *tr_render(const tr_picture *picture, const tr_display *display,
                    const tr_standouts *standouts, const tr_viewport *viewport, uint32_t width,
                    uint32_t height, tr_error *error);
