/* Shapes and results, drawn over an image in the coordinates of the screen. */
#pragma once

#include "model/result.h"
#include "render/draw/plot.h"
#include "render/selection.h"

/* Strokes the path on a black fringe, whose opacity is `shade`. */
void tr_stroke_fringed(cairo_t *cr, tr_colour colour, double width, double shade);

/* Strokes the path light on dark, so that it shows on any image. */
void tr_stroke_mark(cairo_t *cr);

/* Something to take hold of. */
void tr_draw_handle(cairo_t *cr, tr_point at);

/* Adds a straight line to the path. */
void tr_add_segment(cairo_t *cr, const tr_viewport *viewport, tr_point from, tr_point to);

/* Each with its handles. */
void tr_draw_line(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape);
void tr_draw_rings(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape);
void tr_draw_crosshair(cairo_t *cr, const tr_viewport *viewport, tr_crosshair crosshair);

/* The ring, or the place on the line, that is pointed at. */
void tr_draw_position(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape,
                      double position);

/* A beam's ellipse and integration area; and the outline and centroid of a spot that has a mask. */
void tr_draw_beam(cairo_t *cr, const tr_viewport *viewport, const tr_result *result);
void tr_draw_spot(cairo_t *cr, const tr_viewport *viewport, const tr_result *spot);

/* Adds to the path the pixels that lie at one position of a result's profile, which is of `shape`.
 */
void tr_add_profile_mark(cairo_t *cr, const tr_viewport *viewport, const tr_result *result,
                         tr_shape shape, double at);
