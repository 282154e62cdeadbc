/* How values become colours on screen. None of this changes a measured number. */
#pragma once

#include "render/colour_map.h"
#include "render/picture.h"
#include "render/ticks.h"

typedef struct {
    double black; /* the values at the two ends of the ramp; black < white */
    double white;
    tr_colour_map map;
    bool mark_clipped;
    bool logarithmic;  /* values of 0 or less are then black */
    bool never_colour; /* the grey map shows the value, also of a colour image */
} tr_display;

/* Whether red, green and blue are shown as they are, rather than the value through the map. A
 * correction is of the value alone. */
static inline bool tr_display_is_colour(const tr_display *display, const tr_picture *picture)
{
    return picture->mix.divisor != 1 && !picture->plane && display->map == TR_MAP_GREY &&
           !display->never_colour;
}

/* The ramp as it is drawn, for tr_range_fraction(). A logarithmic one whose black is not above 0
 * spans four decades, and one whose white is not either is linear. */
tr_range tr_display_range(const tr_display *display);

/* For the colour bar: at most `intervals` + 1 round values. On a logarithmic ramp they are decades,
 * with 2 and 5 between them if there is room. */
tr_ticks tr_display_ticks(const tr_display *display, double intervals);

/* Stretches the contrast over all but the most extreme finite values; 8-bit colour stays as it is.
 * A logarithmic ramp spans the positive ones. Looks at a bounded number of pixels, whatever the
 * size. */
void tr_display_stretch(tr_display *display, const tr_picture *picture);
