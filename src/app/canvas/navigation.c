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
    tr_add_controller(widget, motion, self, "enter", G_CALLBACK(moved), "motion", G_CALLBACK(moved),
                      "leave", G_CALLBACK(left), NULL);
    tr_watch(session->view, "changed::viewport", motion, point_again, self);
    tr_watch(session, "changed::display", motion, point_again, self);

    tr_add_controller(widget, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                      self, "scroll", G_CALLBACK(scrolled), NULL);

    tr_add_controller(widget, gtk_gesture_zoom_new(), self, "begin", G_CALLBACK(gesture_began),
                      "scale-changed", G_CALLBACK(pinched), NULL);

    /* On the image, the first button belongs to the tool. */
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag),
                                  axis == TR_AXIS_DEFAULT ? GDK_BUTTON_MIDDLE : 0);
    tr_add_controller(widget, drag, self, "drag-begin", G_CALLBACK(gesture_began), "drag-update",
                      G_CALLBACK(dragged), NULL);
}
