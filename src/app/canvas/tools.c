#include "app/canvas/tools.h"

#include "app/widgets/region_menu.h"
#include "app/widgets/widgets.h"

#define CLICK_SLACK 3.0

const tr_tool *const tr_tools[] = {
    &tr_tool_region,    &tr_tool_circle,
    &tr_tool_ellipse,   &tr_tool_annulus,
    &tr_tool_polygon,   &tr_tool_line,
    &tr_tool_path,      &tr_tool_radial,
    &tr_tool_crosshair, &tr_tool_spot,
    &tr_tool_scale,     &tr_tool_mask,
    &tr_tool_pan,       NULL,
};

const tr_tool *tr_current_tool(const TrSession *session)
{
    for (const tr_tool *const *tool = tr_tools; *tool; tool++)
        if (g_str_equal((*tool)->name, tr_view_get_tool(session->view)))
            return *tool;
    return tr_tools[0];
}

typedef struct {
    GtkWidget *canvas;
    TrSession *session;
    tr_point pointer;
    const tr_tool *held; /* while the button is down */
    bool moved;
    bool editing;   /* the held tool is changing the document */
    tr_rect bounds; /* of the image, when the button went down */
    tr_drag drag;
} dispatcher;

static void show_cursor(gpointer data)
{
    const dispatcher *self = data;
    if (self->held)
        return;
    const char *name = tr_current_tool(self->session)->cursor(self->session, self->pointer);
    GdkCursor *current = gtk_widget_get_cursor(self->canvas);
    if (!current || !g_str_equal(name, gdk_cursor_get_name(current)))
        gtk_widget_set_cursor_from_name(self->canvas, name);
}

static void hovered(dispatcher *self, double x, double y)
{
    const tr_tool *tool = tr_current_tool(self->session);
    self->pointer = (tr_point){x, y};
    if (!self->held && tool->hover)
        tool->hover(self->session, self->pointer);
    show_cursor(self);
}

static bool is_down(GtkEventController *gesture, GdkModifierType modifier)
{
    return gtk_event_controller_get_current_event_state(gesture) & modifier;
}

static void let_go(gpointer data)
{
    dispatcher *self = data;
    self->held = NULL;
    tr_revision_clear(&self->drag.before);
    g_clear_object(&self->drag.hold.item);
    g_object_set(self->session->view, "dragged", FALSE, NULL);
}

/* A drag goes on through the frames of a camera, a watch or a stack that is playing. */
static void follow_frame(gpointer data)
{
    const dispatcher *self = data;
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    if (!frame->follows || !tr_rect_equal(self->bounds, tr_image_bounds(frame->image)))
        let_go(data);
}

/* Each step of a drag starts from the document as it was at the press. It would take back any other
 * edit since then, such as a dark frame that has finished loading, so that edit ends the drag. */
static void follow_document(gpointer data)
{
    const dispatcher *self = data;
    if (self->held && !self->editing)
        let_go(data);
}

static void pressed(dispatcher *self, double x, double y, GtkEventController *gesture)
{
    const tr_point at = {x, y};
    TrSession *session = self->session;
    gtk_widget_grab_focus(self->canvas);
    let_go(self);
    self->held = tr_current_tool(session);
    self->moved = false;
    self->bounds = tr_image_bounds(tr_frame_get(session->frame)->image);
    self->drag = (tr_drag){at,
                           at,
                           at,
                           tr_document_draft(session->document),
                           session->selection,
                           .shift = is_down(gesture, GDK_SHIFT_MASK)};
    if (!is_down(gesture, GDK_CONTROL_MASK))
        self->drag.hold = tr_hold_at(session, at);
    if (self->drag.hold.item)
        g_object_ref(self->drag.hold.item);
    tr_document_end_edit(session->document);
}

static void dragged(dispatcher *self, double dx, double dy, GtkEventController *gesture)
{
    self->moved = self->moved || hypot(dx, dy) >= CLICK_SLACK;
    if (!self->held || !self->moved)
        return;
    g_object_set(self->session->view, "dragged", TRUE, NULL);
    self->drag.previous = self->drag.to;
    self->drag.to = (tr_point){self->drag.from.x + dx, self->drag.from.y + dy};
    self->drag.shift = is_down(gesture, GDK_SHIFT_MASK);
    self->editing = true;
    self->held->drag(self->session, &self->drag);
    self->editing = false;
}

static void released(dispatcher *self, double dx, double dy, GtkEventController *gesture)
{
    dragged(self, dx, dy, gesture);
    const tr_tool *tool = g_steal_pointer(&self->held);
    if (tool && self->moved && tool->drop)
        tool->drop(self->session, &self->drag);
    else if (tool && !self->moved && tool->click)
        tool->click(self->session, self->drag.from);
    else if (tool && !self->moved)
        tool->drag(self->session, &self->drag);
    let_go(self);
    show_cursor(self);
}

static void show_menu(const dispatcher *self, G_GNUC_UNUSED int presses, double x, double y)
{
    TrRegionItem *item = tr_region_at(self->session, (tr_point){x, y});
    if (item && tr_region_item_get_region(item)->name)
        tr_document_select_region(self->session->document, tr_region_item_get_region(item)->name);
    gtk_widget_grab_focus(self->canvas);
    tr_show_region_menu(self->canvas, x, y, item != NULL);
}

static void change_tool(gpointer data)
{
    const dispatcher *self = data;
    if (tr_current_tool(self->session) != &tr_tool_crosshair)
        tr_document_drop_loose_crosshair(self->session->document);
    tr_cancel_sketch(self->session);
    show_cursor(data);
}

void tr_tools_attach(GtkWidget *canvas, TrSession *session)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    dispatcher *self = tr_state_new(drag, sizeof *self);
    self->canvas = canvas;
    self->session = session;
    tr_add_controller(canvas, drag, self, "drag-begin", G_CALLBACK(pressed), "drag-update",
                      G_CALLBACK(dragged), "drag-end", G_CALLBACK(released), "cancel",
                      G_CALLBACK(let_go), NULL);

    GtkGesture *menu = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(menu), GDK_BUTTON_SECONDARY);
    tr_add_controller(canvas, menu, self, "pressed", G_CALLBACK(show_menu), NULL);

    tr_add_controller(canvas, gtk_event_controller_motion_new(), self, "motion",
                      G_CALLBACK(hovered), NULL);
    tr_watch(session->view, "changed::tool", drag, change_tool, self);
    tr_on(session->frame, "changed", drag, follow_frame, self);
    tr_on(session->document, "changed", drag, follow_document, self);
}
