/* How values become colours on screen. None of this changes a measured number. */
#pragma once

#include "render/colour_map.h"
#include "render/picture.h"

typedef struct {
    double black; /* the values at the two ends of the ramp; black < white */
    double white;
    tr_colour_map map;
    bool mark_clipped;
} tr_display;

/* Whether red, green and blue are shown as they are, rather than the value through the map. A
 * correction is of the value alone. */
static inline bool tr_display_is_colour(const tr_display *display, const tr_picture *picture)
{
    return picture->mix.divisor != 1 && !picture->plane && display->map == TR_MAP_GREY;
}

/* Stretches the contrast over all but the most extreme finite values; 8-bit colour stays as it is.
 * Looks at a bounded number of pixels, whatever the size. */
void tr_display_stretch(tr_display *display, const tr_picture *picture);
