/* The borders of regions, drawn from their pixels, so that what is outlined is what is measured.
 * The work follows the length of a border on the screen, and 10,000 labels take milliseconds. */
#pragma once

#include "model/region.h"
#include "render/viewport.h"

/* A part of the screen in premultiplied ARGB, as cairo has it, with no padding between rows. */
typedef struct {
    tr_rect box;
    uint32_t *pixels;
} tr_bitmap;

/* The part of the screen that the borders within an image's `box` can touch. It may be empty. */
tr_rect tr_border_extent(tr_rect box, const tr_viewport *viewport);

/* Draws the outermost screen pixels of a region in an opaque colour, with a dark fringe so that
 * they show on any image. A region too small to see still gets one pixel. */
bool tr_draw_border(const tr_bitmap *bitmap, const tr_region *region, const tr_viewport *viewport,
                    uint32_t colour, tr_error *error);
