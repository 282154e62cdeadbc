/* Which part of an image is on screen. The canvas and both profiles are placed by this one map, so
 * they cannot drift apart. Screen coordinates are logical pixels from the canvas's top left; in
 * image coordinates a pixel's centre is a whole number. */
#pragma once

#include "model/shape.h"
#include "numerics/range.h"

#include <stdint.h>

typedef struct {
    uint32_t image_width;
    uint32_t image_height;
    double width;
    double height;
    double zoom;     /* screen pixels per image pixel */
    tr_point corner; /* where the image's top left corner is on screen */
    bool fitted;     /* the zoom follows the size of the screen */
} tr_viewport;

/* A fitted viewport. No size may be 0. */
tr_viewport tr_viewport_fit(uint32_t image_width, uint32_t image_height, double width,
                            double height);

/* These keep the image from leaving the screen, and centre it along a side that it cannot fill. */
void tr_viewport_resize(tr_viewport *viewport, double width, double height);
void tr_viewport_pan(tr_viewport *viewport, double dx, double dy);

/* Sets the zoom, within limits, keeping what is at the screen point `anchor` there. */
void tr_viewport_zoom(tr_viewport *viewport, double zoom, tr_point anchor);

tr_point tr_viewport_to_screen(const tr_viewport *viewport, tr_point image);
tr_point tr_viewport_to_image(const tr_viewport *viewport, tr_point screen);

/* The whole-number coordinates of the pixel at a screen point, which may be outside the image. */
tr_point tr_viewport_pixel_at(const tr_viewport *viewport, tr_point screen);

/* The image coordinates at the screen's edges. */
tr_range tr_viewport_x_range(const tr_viewport *viewport);
tr_range tr_viewport_y_range(const tr_viewport *viewport);
