/* Drawing, moving and resizing a rectangle with a pointer. Points are in screen coordinates. */
#pragma once

#include "model/rect.h"
#include "render/viewport.h"

/* The edges that a drag takes along: none draws a new rectangle, and all four move it. */
enum {
    TR_EDGE_LEFT = 1 << 0,
    TR_EDGE_RIGHT = 1 << 1,
    TR_EDGE_TOP = 1 << 2,
    TR_EDGE_BOTTOM = 1 << 3,
    TR_EDGE_ALL = TR_EDGE_LEFT | TR_EDGE_RIGHT | TR_EDGE_TOP | TR_EDGE_BOTTOM,
};

/* The outer corners of a region's pixels. */
void tr_region_corners(const tr_viewport *viewport, tr_rect region, tr_point *top_left,
                       tr_point *bottom_right);

/* The edges that a press at `point` takes hold of. */
uint32_t tr_region_grip(const tr_viewport *viewport, tr_rect region, tr_point point);

/* What `region` becomes when those edges are dragged: never empty, and no further outside the
 * image than it was. */
tr_rect tr_region_drag(const tr_viewport *viewport, tr_rect region, uint32_t edges, tr_point from,
                       tr_point to);
