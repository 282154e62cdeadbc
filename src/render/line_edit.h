/* Drawing, moving and widening a line with a pointer. Points are in screen coordinates. */
#pragma once

#include "model/shape.h"
#include "render/viewport.h"

#include <stddef.h>

typedef enum {
    TR_GRIP_NONE, /* a drag draws a new line */
    TR_GRIP_START,
    TR_GRIP_END,
    TR_GRIP_WIDTH,
    TR_GRIP_WHOLE,
} tr_line_grip;

/* A line as it lies on the screen. */
typedef struct {
    tr_point start;
    tr_point end;
    tr_point along;  /* a unit vector from the start to the end */
    tr_point across; /* and one towards the width's handle */
    double length;
    double half_width;
    tr_point width_handle;
    bool has_width_handle; /* not on a line too short to tell its handles apart */
} tr_screen_line;

tr_screen_line tr_line_on_screen(const tr_viewport *viewport, const tr_shape *line);

/* What a press at `point` takes hold of. `shape` need not be a line. */
tr_line_grip tr_line_grip_at(const tr_viewport *viewport, const tr_shape *shape, tr_point point);

/* What `line` becomes when it is dragged. An end goes to a pixel of the image or, with `snap`, to
 * a multiple of 45° from the other end. A new line takes only the width. */
tr_shape tr_line_drag(const tr_viewport *viewport, tr_shape line, tr_line_grip grip, tr_point from,
                      tr_point to, bool snap);

/* Where a pixel lies in the profile of a line or of rings, or NaN if it is no part of it. A line
 * reaches `slack` pixels beyond its width. */
double tr_shape_position(const tr_shape *shape, tr_point pixel, double slack);

/* The pixel of the image that is nearest to a point of the screen. */
tr_point tr_nearest_pixel(const tr_viewport *viewport, tr_point screen);

/* `line` with the ends of the stretch of a path that lies at a distance along it. The distance
 * becomes that from the stretch's start. `count` is of numbers, two for each vertex. */
tr_shape tr_path_stretch(const tr_shape *line, const double *path, size_t count, double *distance);
