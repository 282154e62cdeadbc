/* What the first button does on the image. Each tool gets a key and a place in the header. */
#pragma once

#include "app/models/region_edits.h"

#include <gtk/gtk.h>

/* A part of a region. With no item it is one of the panel's corners, or nothing. */
typedef struct {
    TrRegionItem *item;
    tr_grip grip;
} tr_hold;

/* A press and what has followed it. Points are in the canvas's coordinates. */
typedef struct {
    tr_point from;
    tr_point previous;
    tr_point to;
    tr_revision before;     /* the document at the press */
    tr_selection selection; /* and its shape */
    tr_hold hold;           /* nothing if Ctrl was held, so that a new region is drawn */
    bool shift;             /* is held now */
} tr_drag;

typedef struct {
    const char *name; /* the target of the action win.tool */
    const char *title;
    const char *icon;
    const char *key;
    bool has_button;         /* in the header; the others are only in its menu */
    tr_outline_kind outline; /* of the regions that it draws, if it draws any */
    const char *(*cursor)(const TrSession *session, tr_point at); /* a CSS cursor name */
    void (*drag)(TrSession *session, const tr_drag *drag);        /* at each move */
    void (*click)(TrSession *session, tr_point at); /* a press that never moved; if NULL, a drag */
    void (*hover)(TrSession *session, tr_point at); /* a move with no press; optional */
    void (*drop)(TrSession *session, const tr_drag *drag); /* the end of a drag; optional */
} tr_tool;

extern const tr_tool tr_tool_region, tr_tool_circle, tr_tool_ellipse, tr_tool_annulus,
    tr_tool_polygon, tr_tool_line, tr_tool_path, tr_tool_radial, tr_tool_crosshair, tr_tool_spot,
    tr_tool_scale, tr_tool_mask, tr_tool_pan;

/* Ends in NULL. */
extern const tr_tool *const tr_tools[];

const tr_tool *tr_current_tool(const TrSession *session);

/* Sends the canvas's pointer events to the view's tool. The session must outlive the canvas. */
void tr_tools_attach(GtkWidget *canvas, TrSession *session);

/* What a press with one of the regions' tools would take hold of. */
tr_hold tr_hold_at(const TrSession *session, tr_point at);

/* Whether the press was on the line or the path. */
bool tr_holds_line(const TrSession *session, const tr_drag *drag);

/* Drags one of the points that an argument lists. */
void tr_drag_vertex(TrSession *session, const tr_drag *drag, const char *measurement,
                    const char *name, tr_grip grip);

/* A polygon or a path that is still being drawn. */
bool tr_is_sketching(const TrSession *session);
void tr_finish_sketch(TrSession *session);
void tr_cancel_sketch(TrSession *session);
