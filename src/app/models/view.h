/* Which part of the image is on screen, and how it is pointed at. Nothing here changes a measured
 * number.
 *
 * Properties: zoom; and writable: tool (its name), dragged (a tool is being dragged), sidebar (it
 * is shown). Signals: changed::viewport, changed::cursor */
#pragma once

#include "app/models/frame.h"
#include "render/viewport.h"

G_DECLARE_FINAL_TYPE(TrView, tr_view, TR, VIEW, TrModel)

#define TR_NO_CURSOR ((tr_point){NAN, NAN})

TrView *tr_view_new(TrFrame *frame);

const tr_viewport *tr_view_get_viewport(TrView *view);
const char *tr_view_get_tool(TrView *view);

/* The column and row that are pointed at, inside the image; each is NaN for none. */
tr_point tr_view_get_cursor(TrView *view);

void tr_view_resize(TrView *view, double width, double height);
void tr_view_fit(TrView *view);
void tr_view_pan(TrView *view, double dx, double dy);

/* Multiplies the zoom, about a point of the canvas or about its centre. */
void tr_view_zoom_at(TrView *view, double factor, tr_point anchor);
void tr_view_zoom(TrView *view, double factor);

/* Centres on a pixel of the image, near enough to read its value. */
void tr_view_go_to(TrView *view, tr_point pixel);

/* Puts the cursor at a point of the canvas. Either coordinate may be NaN. */
void tr_view_point_at(TrView *view, tr_point screen);

/* Points at a distance or a radius in a shape's plot, or with NaN at none. */
void tr_view_point_along(TrView *view, double position);

/* The place in a line's or the rings' profile that is pointed at, there or in the image; or NaN. */
double tr_view_shape_position(TrView *view, const tr_shape *shape);
