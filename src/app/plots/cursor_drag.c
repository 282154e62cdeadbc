#include "app/plots/cursor_drag.h"

#include "app/models/curves.h"

#include "app/widgets/widgets.h"

#define REACH 7.0 /* on screen */
#define ROOM_FOR_FRACTIONS                                                                         \
    12.0 /* screen pixels a sample, below which a cursor keeps to samples                          \
          */
#define PEAK_REACH 4.0
#define NONE (-1)

typedef struct {
    GtkWidget *plot;
    TrSession *session;
    tr_axis axis;
    int held;
    tr_point start;
    bool toggled; /* the last click added or removed a peak */
} dragging;

static double position_at(const dragging *self, double x, double y)
{
    const tr_range shown = tr_plots_positions(self->session->plots, self->axis);
    const double fraction = self->axis == TR_AXIS_ROWS ? y / gtk_widget_get_height(self->plot)
                                                       : x / gtk_widget_get_width(self->plot);
    return shown.from + (shown.to - shown.from) * fraction;
}

static double per_screen_pixel(const dragging *self)
{
    return position_at(self, 1, 1) - position_at(self, 0, 0);
}

/* One that is out of view waits at the plot's edge. */
static int cursor_near(const dragging *self, double x, double y)
{
    const tr_result *profile = tr_curves_profile(self->session->plots);
    const double *cursors = tr_curves_cursors(self->session->plots);
    if (!cursors || !profile || tr_axis_of(&profile->arguments) != self->axis)
        return NONE;
    const double low = position_at(self, 0, 0), here = position_at(self, x, y);
    const double high =
        position_at(self, gtk_widget_get_width(self->plot), gtk_widget_get_height(self->plot));

    const double to_a = fabs(tr_clamp(cursors[0], low, high) - here);
    const double to_b = fabs(tr_clamp(cursors[1], low, high) - here);
    return fmin(to_a, to_b) > REACH * per_screen_pixel(self) ? NONE : to_b < to_a;
}

static void moved(const dragging *self, double x, double y)
{
    const char *name = self->axis == TR_AXIS_ROWS ? "row-resize" : "col-resize";
    const bool near = self->held != NONE || cursor_near(self, x, y) != NONE;
    gtk_widget_set_cursor_from_name(self->plot, near ? name : NULL);
}

static void began(dragging *self, double x, double y, GtkGesture *gesture)
{
    self->held = cursor_near(self, x, y);
    self->start = (tr_point){x, y};
    tr_document_end_edit(self->session->document);
    gtk_gesture_set_state(gesture, self->held == NONE ? GTK_EVENT_SEQUENCE_DENIED
                                                      : GTK_EVENT_SEQUENCE_CLAIMED);
}

static void dragged(const dragging *self, double dx, double dy)
{
    const tr_result *profile = tr_curves_profile(self->session->plots);
    if (self->held == NONE || !profile)
        return;
    const tr_table *table = &profile->table;
    const double steps = per_screen_pixel(self) * ROOM_FOR_FRACTIONS < 1 ? 10 : 1;
    const double at = position_at(self, self->start.x + dx, self->start.y + dy);
    tr_curves_move_cursor(self->session->plots, (uint32_t)self->held,
                          tr_clamp(round(at * steps) / steps + 0, tr_table_number(table, 0, 0),
                                   tr_table_number(table, tr_table_row_count(table) - 1, 0)),
                          TR_EDIT_POINTER);
}

static void ended(dragging *self)
{
    self->held = NONE;
}

/* The second click of two takes back the first, since a double click is for resetting the ranges.
 */
static void clicked(dragging *self, int presses, double x, double y)
{
    const tr_result *profile = tr_curves_profile(self->session->plots);
    if (presses == 2 && self->toggled)
        tr_document_undo(self->session->document);
    self->toggled = presses == 1 && hypot(x - self->start.x, y - self->start.y) < PEAK_REACH &&
                    profile && tr_axis_of(&profile->arguments) == self->axis &&
                    cursor_near(self, x, y) == NONE &&
                    tr_curves_toggle_peak(self->session->plots, position_at(self, x, y),
                                          PEAK_REACH * per_screen_pixel(self));
}

void tr_cursor_drag_attach(GtkWidget *plot, TrSession *session, tr_axis axis)
{
    GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());
    dragging *self = tr_state_new(drag, sizeof *self);
    *self = (dragging){plot, session, axis, .held = NONE};
    gtk_event_controller_set_propagation_phase(drag, GTK_PHASE_CAPTURE);
    tr_add_controller(plot, drag, self, "drag-begin", G_CALLBACK(began), "drag-update",
                      G_CALLBACK(dragged), "drag-end", G_CALLBACK(ended), NULL);
    tr_add_controller(plot, gtk_gesture_click_new(), self, "released", G_CALLBACK(clicked), NULL);
    tr_add_controller(plot, gtk_event_controller_motion_new(), self, "motion", G_CALLBACK(moved),
                      NULL);
}
