/* What is drawn over a false-colour picture: contours, regions, glare sources and their labels. */
#pragma once

#include "render/draw/plot.h"
#include "render/false_colour.h"

/* The plot's area is the image. Returns how many regions there was no room to label. */
uint32_t tr_draw_picture_marks(const tr_plot *plot, const tr_false_colour *picture);

/* Black or white, whichever shows on the colour of this value. */
tr_colour tr_contour_colour(const tr_display *display, double value);

/* For the outlines of glare sources: 0xRRGGBB, of a hue that the map lacks. */
static inline uint32_t tr_source_colour(tr_colour_map map)
{
    return map == TR_MAP_EMBER ? 0x33ccff : 0xff8c1a;
}
