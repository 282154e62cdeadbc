#include "app/canvas/tools.h"

#include "app/widgets.h"

#define CLICK_SLACK 3.0

const tr_tool *const tr_tools[] = {
    &tr_tool_region, &tr_tool_line,  &tr_tool_radial, &tr_tool_crosshair,
    &tr_tool_spot,   &tr_tool_scale, &tr_tool_pan,    NULL,
};

typedef struct {
    GtkWidget *canvas;
    TrView *view;
    tr_point pointer;
    const tr_tool *held; /* while the button is down */
    bool moved;
    tr_drag drag;
} dispatcher;

static void show_cursor(gpointer data)
{
    const dispatcher *self = data;
    if (self->held)
        return;
    const char *name = tr_tools[self->view->tool]->cursor(self->view, self->pointer);
    GdkCursor *current = gtk_widget_get_cursor(self->canvas);
    if (!current || !g_str_equal(name, gdk_cursor_get_name(current)))
        gtk_widget_set_cursor_from_name(self->canvas, name);
}

static void hovered(dispatcher *self, double x, double y)
{
    const tr_tool *tool = tr_tools[self->view->tool];
    self->pointer = (tr_point){x, y};
    if (!self->held && tool->hover)
        tool->hover(self->view, self->pointer);
    show_cursor(self);
}

static void pressed(dispatcher *self, double x, double y)
{
    const tr_point at = {x, y};
    gtk_widget_grab_focus(self->canvas);
    self->held = tr_tools[self->view->tool];
    self->moved = false;
    self->drag = (tr_drag){at, at, at, .request = self->view->session->request};
    tr_session_end_edit(self->view->session);
}

static void dragged(dispatcher *self, double dx, double dy, GtkEventController *gesture)
{
    self->moved = self->moved || hypot(dx, dy) >= CLICK_SLACK;
    if (!self->held || !self->moved)
        return;
    tr_session_set_dragged(self->view->session, true);
    self->drag.previous = self->drag.to;
    self->drag.to = (tr_point){self->drag.from.x + dx, self->drag.from.y + dy};
    self->drag.shift = gtk_event_controller_get_current_event_state(gesture) & GDK_SHIFT_MASK;
    self->held->drag(self->view, &self->drag);
}

static void let_go(gpointer data)
{
    dispatcher *self = data;
    self->held = NULL;
    tr_session_set_dragged(self->view->session, false);
}

static void released(dispatcher *self, double dx, double dy, GtkEventController *gesture)
{
    dragged(self, dx, dy, gesture);
    if (self->held && self->moved && self->held->drop)
        self->held->drop(self->view);
    if (self->held && !self->moved && self->held->click)
        self->held->click(self->view, self->drag.from);
    let_go(self);
    show_cursor(self);
}

static void change_tool(gpointer data)
{
    const dispatcher *self = data;
    if (tr_tools[self->view->tool] != &tr_tool_crosshair)
        tr_session_drop_loose_crosshair(self->view->session);
    show_cursor(data);
}

void tr_tools_attach(GtkWidget *canvas, TrView *view)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    dispatcher *self = tr_state_new(drag, sizeof *self);
    self->canvas = canvas;
    self->view = view;
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(pressed), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(dragged), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(released), self);
    g_signal_connect_swapped(drag, "cancel", G_CALLBACK(let_go), self);
    gtk_widget_add_controller(canvas, GTK_EVENT_CONTROLLER(drag));

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(hovered), self);
    gtk_widget_add_controller(canvas, motion);
    tr_watch(view, "changed::tool", drag, change_tool, self);
    tr_watch(view->session, "changed::document", drag, let_go, self);
}
