/* Drawing a region's outline with a pointer, and changing it by its handles or by keys. Points are
 * in screen coordinates. Every change leaves a valid outline, and fails only if memory runs out. */
#pragma once

#include "model/outline.h"
#include "render/viewport.h"

typedef enum {
    TR_PART_NONE,
    TR_PART_WHOLE,
    TR_PART_EDGES,  /* of a rectangle or a grid; the index is as tr_region_grip() gives it */
    TR_PART_HANDLE, /* a radius or a vertex */
    TR_PART_TURN,
} tr_part;

/* What a press has taken hold of. */
typedef struct {
    tr_part part;
    uint32_t index;
} tr_grip;

/* An outline as it is seen. Of a set of points, only the selected one has handles, and `box` is
 * that of its pixels. */
typedef struct {
    const tr_viewport *viewport;
    tr_outline *outline;
    tr_rect box;
    const double *panel; /* the corners that points are laid out between, or NULL */
} tr_shown_outline;

/* The rectangle of a rectangle or a grid, and otherwise {0}. */
tr_rect tr_outline_frame(const tr_outline *outline);

/* The handles for radii and vertices. There are none where they would bury the outline. */
uint32_t tr_handle_count(const tr_shown_outline *shown);
tr_point tr_handle_place(const tr_shown_outline *shown, uint32_t index);

/* The handle for turning, and the place on the outline that it stands out from. False for none. */
bool tr_turn_handle(const tr_shown_outline *shown, tr_point *foot, tr_point *handle);

/* The handle or the edges at a point. It is never TR_PART_WHOLE: see tr_region_is_at(). */
tr_grip tr_grip_at(const tr_shown_outline *shown, tr_point point);

/* Whether one of a region's pixels is at a point, or near enough for a small region to be hit. */
bool tr_region_is_at(const tr_region *region, const tr_viewport *viewport, tr_point point);

/* Changes the outline, which must be as it was at the press. With `snap` it turns by 15°. */
bool tr_outline_drag(const tr_shown_outline *shown, tr_grip grip, tr_point from, tr_point to,
                     bool snap, tr_error *error);

/* Fills an empty outline with a rectangle from corner to corner, or with a circle, an annulus or an
 * ellipse from its centre outwards. A polygon is the triangle in that rectangle. */
bool tr_outline_draw(tr_outline *outline, tr_outline_kind kind, const tr_viewport *viewport,
                     tr_point from, tr_point to, tr_error *error);

/* By whole pixels, as far as a rectangle, or another outline's centre, stays within `bounds`. A set
 * of points belongs to the whole image, and does not move. */
void tr_outline_move(tr_outline *outline, tr_point by, tr_rect bounds);

/* Makes it wider by x and higher by y. A circle grows by either. */
void tr_outline_stretch(tr_outline *outline, tr_point by, tr_rect bounds);

/* Anticlockwise as displayed, about its centre. A rectangle becomes a polygon. */
bool tr_outline_can_turn(const tr_outline *outline);
bool tr_outline_turn(tr_outline *outline, double degrees, tr_error *error);
