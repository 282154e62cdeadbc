/* What the first button does on the image. Each tool gets a button in the header and a key. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* A press and what has followed it. Points are in the canvas's coordinates. */
typedef struct {
    tr_point from;
    tr_point previous;
    tr_point to;
    tr_selection selection; /* as it was at the press */
    bool shift;             /* is held now */
} tr_drag;

typedef struct {
    const char *name; /* the target of the action win.tool */
    const char *title;
    const char *icon;
    const char *key;
    const char *(*cursor)(const TrSession *session, tr_point at); /* a CSS cursor name */
    void (*drag)(TrSession *session, const tr_drag *drag);        /* at each move */
    void (*click)(TrSession *session, tr_point at); /* a press that never moved; optional */
    void (*hover)(TrSession *session, tr_point at); /* a move with no press; optional */
    void (*drop)(TrSession *session);               /* the end of a drag; optional */
} tr_tool;

extern const tr_tool tr_tool_region;
extern const tr_tool tr_tool_line;
extern const tr_tool tr_tool_radial;
extern const tr_tool tr_tool_crosshair;
extern const tr_tool tr_tool_spot;
extern const tr_tool tr_tool_scale;
extern const tr_tool tr_tool_pan;

/* Ends in NULL. */
extern const tr_tool *const tr_tools[];

const tr_tool *tr_current_tool(const TrSession *session);

/* Sends the canvas's pointer events to the view's tool. The session must outlive the canvas. */
void tr_tools_attach(GtkWidget *canvas, TrSession *session);
