/* The outlines of regions, along the edges of the very pixels that are measured. */
#pragma once

#include "model/region.h"
#include "render/draw/plot.h"

/* Adds them to the path. The image's top left corner is at `corner`, and a pixel has `size`. */
void tr_outline_region(cairo_t *cr, const tr_region *region, tr_point corner, tr_point size);

/* Strokes the path on a dark fringe, so that it shows on any colour. */
void tr_stroke_outlines(cairo_t *cr, tr_colour colour);
