/* Small text and colour ramps, on the image and beside it. */
#pragma once

#include "render/colour_map.h"
#include "render/viewport.h"

#include <pango/pangocairo.h>

/* From this zoom on, a pixel has room for its value. */
#define TR_VALUES_ZOOM 40.0

/* The caller owns the layout. */
PangoLayout *tr_lettering_new(cairo_t *cr);

/* Sets the text, and returns its size. */
tr_point tr_lettering_set(PangoLayout *layout, const char *text);

/* In the current colour. `align` is the point of its box that is put `at`: {1, 1} is the bottom
 * right. */
void tr_lettering_show(cairo_t *cr, PangoLayout *layout, tr_point at, tr_point align);

/* Makes the source a map that runs from one point to another, and keeps its end colours beyond. */
void tr_set_source_ramp(cairo_t *cr, tr_colour_map map, tr_point dark, tr_point light);
