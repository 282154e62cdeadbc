#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrWatchBar, tr_watch_bar, TR, WATCH_BAR, GtkBox)

struct _TrWatchBar {
    GtkBox parent;
    TrSession *session;
    GtkWidget *name, *status;
};

static void update(gpointer data)
{
    const TrWatchBar *self = data;
    const char *name = tr_watcher_name(self->session->watcher);
    const char *status = tr_watcher_status(self->session->watcher);
    gtk_widget_set_visible(data, name != NULL);
    tr_label_printf(self->name, _("Watching %s"), name ? name : "");
    tr_label_printf(self->status, "%s", status ? status : "");
    tr_widget_set_class(data, "held-up", status && tr_frame_get(self->session->frame)->image);
}

GtkWidget *tr_watch_bar_new(TrSession *session)
{
    GtkWidget *self = g_object_new(tr_watch_bar_get_type(), "session", session, NULL);
    tr_watch(session->watcher, "changed", self, update, self);
    return self;
}

TR_DEFINE_PART(TrWatchBar, tr_watch_bar, GTK_TYPE_BOX, "watch-bar.ui", TR_CHILD(name),
               TR_CHILD(status),
               gtk_widget_class_set_accessible_role(part_class, GTK_ACCESSIBLE_ROLE_STATUS))
