#include "app/widgets/focus.h"

#include "app/widgets/widgets.h"

typedef struct {
    GtkWindow *window;
    bool by_pointer; /* the last press was of a button, not a key */
    guint idle;
} keeper;

static GtkWidget *find_canvas(GtkWidget *widget)
{
    GtkWidget *found = g_str_equal(gtk_widget_get_css_name(widget), "canvas") ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_canvas(child);
    return found;
}

bool tr_focus_image(GtkWidget *widget)
{
    GtkWidget *canvas = find_canvas(GTK_WIDGET(gtk_widget_get_root(widget)));
    return canvas && gtk_widget_get_mapped(canvas) && gtk_widget_grab_focus(canvas);
}

/* A popover keeps the keys until it is closed. */
static bool takes_space(GtkWidget *widget)
{
    return (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_SWITCH(widget) ||
            GTK_IS_EXPANDER(widget)) &&
           !gtk_widget_get_ancestor(widget, GTK_TYPE_POPOVER);
}

static gboolean hand_back(gpointer data)
{
    keeper *self = data;
    self->idle = 0;
    if (takes_space(gtk_window_get_focus(self->window)))
        tr_focus_image(GTK_WIDGET(self->window));
    return G_SOURCE_REMOVE;
}

/* The button has the focus for a moment, so that a field which is being typed in takes its text.
 * It gives it up ahead of the next event. */
static void follow_focus(gpointer data)
{
    keeper *self = data;
    if (self->by_pointer && !self->idle)
        self->idle = g_idle_add_full(G_PRIORITY_HIGH, hand_back, self, NULL);
}

static gboolean note_event(keeper *self, GdkEvent *event)
{
    const GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_KEY_PRESS || type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN) {
        self->by_pointer = type != GDK_KEY_PRESS;
        follow_focus(self);
    }
    return GDK_EVENT_PROPAGATE;
}

static void stop(keeper *self)
{
    self->by_pointer = false;
    g_clear_handle_id(&self->idle, g_source_remove);
}

void tr_focus_image_after_clicks(GtkWindow *window)
{
    GtkEventController *events = gtk_event_controller_legacy_new();
    keeper *self = tr_state_new(events, sizeof *self);
    self->window = window;
    gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE);
    tr_add_controller(GTK_WIDGET(window), events, self, "event", G_CALLBACK(note_event), NULL);
    tr_on(window, "notify::focus-widget", events, follow_focus, self);
    g_signal_connect_swapped(window, "unrealize", G_CALLBACK(stop), self);
}
