/* How a session is looked at. Nothing here changes a measured number.
 *
 * Read the fields freely, and change them only through the functions. Signals:
 *   changed::viewport, changed::display, changed::cursor, changed::plots, changed::tool,
 *   changed::sidebar */
#pragma once

#include "app/state/look.h"
#include "render/viewport.h"

G_DECLARE_FINAL_TYPE(TrView, tr_view, TR, VIEW, GObject)

#define TR_NO_CURSOR ((tr_point){NAN, NAN})

struct _TrView {
    GObject parent;
    TrSession *session;
    tr_viewport viewport;
    TrLook *look;    /* its changes are this view's changed::display */
    tr_point cursor; /* the column and row pointed at, inside the image; each NaN for none */
    double along;    /* the distance or radius pointed at in a shape's plot, or NaN */
    bool plot_sums;  /* rather than means */
    uint32_t tool;   /* an index into tr_tools */
    bool sidebar;
    double spot_fraction; /* see tr_spot_set_fraction(); NaN while a typed threshold holds */
};

TrView *tr_view_new(TrSession *session);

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
void tr_view_point_along(TrView *view, double position);

/* The place in a line's or the rings' profile that is pointed at, there or in the image; or NaN. */
double tr_view_shape_position(const TrView *view);

void tr_view_set_plot_sums(TrView *view, bool sums);
void tr_view_set_tool(TrView *view, uint32_t tool);
void tr_view_set_sidebar(TrView *view, bool shown);
