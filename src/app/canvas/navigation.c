#include "app/canvas/navigation.h"

#include "app/widgets/widgets.h"

#define ZOOM_PER_NOTCH 1.25
#define TOUCHPAD_PIXELS_PER_NOTCH 30.0

typedef struct {
    TrSession *session;
    tr_axis axis;
    tr_point pointer; /* NaN along an axis that the widget does not share */
    tr_point dragged;
    double pinched;
} navigation;

static tr_point along_axis(const navigation *self, tr_point point, double otherwise)
{
    return (tr_point){self->axis == TR_AXIS_ROWS ? otherwise : point.x,
                      self->axis == TR_AXIS_COLUMNS ? otherwise : point.y};
}

static void moved(navigation *self, double x, double y)
{
    self->pointer = along_axis(self, (tr_point){x, y}, NAN);
    tr_view_point_at(self->session->view, self->pointer);
}

static void left(navigation *self)
{
    moved(self, NAN, NAN);
}

/* The image has moved beneath a pointer that has not. */
static void point_again(gpointer data)
{
    navigation *self = data;
    if (!isnan(self->pointer.x) || !isnan(self->pointer.y))
        tr_view_point_at(self->session->view, self->pointer);
}

static void zoom_at_pointer(navigation *self, double factor)
{
    const tr_viewport *viewport = tr_view_get_viewport(self->session->view);
    const tr_point at = self->pointer;
    tr_view_zoom_at(self->session->view, factor,
                    (tr_point){isnan(at.x) ? viewport->width / 2 : at.x,
                               isnan(at.y) ? viewport->height / 2 : at.y});
}

double tr_scrolled_zoom(GtkEventControllerScroll *controller, double dy)
{
    const bool wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    return pow(ZOOM_PER_NOTCH, wheel ? -dy : -dy / TOUCHPAD_PIXELS_PER_NOTCH);
}

static gboolean scrolled(navigation *self, G_GNUC_UNUSED double dx, double dy,
                         GtkEventControllerScroll *controller)
{
    zoom_at_pointer(self, tr_scrolled_zoom(controller, dy));
    return TRUE;
}

static void gesture_began(navigation *self)
{
    self->dragged = (tr_point){0, 0};
    self->pinched = 1;
}

static void pinched(navigation *self, double scale)
{
    zoom_at_pointer(self, scale / self->pinched);
    self->pinched = scale;
}

static void dragged(navigation *self, double dx, double dy)
{
    const tr_point step =
        along_axis(self, (tr_point){dx - self->dragged.x, dy - self->dragged.y}, 0);
    self->dragged = (tr_point){dx, dy};
    tr_view_pan(self->session->view, step.x, step.y);
}

void tr_navigation_attach(GtkWidget *widget, TrSession *session, tr_axis axis)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    navigation *self = tr_state_new(motion, sizeof *self);
    *self = (navigation){.session = session, .axis = axis, .pointer = TR_NO_CURSOR};
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(moved), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(moved), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(left), self);
    gtk_widget_add_controller(widget, motion);
    tr_watch(session->view, "changed::viewport", motion, point_again, self);
    tr_watch(session, "changed::display", motion, point_again, self);

    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(scrolled), self);
    gtk_widget_add_controller(widget, scroll);

    GtkGesture *pinch = gtk_gesture_zoom_new();
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(gesture_began), self);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(pinched), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));

    /* On the image, the first button belongs to the tool. */
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag),
                                  axis == TR_AXIS_DEFAULT ? GDK_BUTTON_MIDDLE : 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(gesture_began), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(dragged), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
}
