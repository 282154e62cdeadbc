#include "app/shell/shell.h"
#include "app/widgets/part.h"

/* Also how long a load may take before the bar shows at all. */
#define TICK_MS 150

G_DECLARE_FINAL_TYPE(TrLoadingBar, tr_loading_bar, TR, LOADING_BAR, GtkBox)

struct _TrLoadingBar {
    GtkBox parent;
    TrSession *session;
    TrExportAll *exporter; /* if it shows an export of every frame, and not a load */
    GtkWidget *label, *progress, *cancel;
    guint timer;
};

static gboolean tick(gpointer data)
{
    const TrLoadingBar *self = data;
    const double fraction = self->exporter ? tr_export_all_progress(self->exporter)
                                           : tr_loader_progress(self->session->loader);
    if (fraction > 0)
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), fraction);
    else
        gtk_progress_bar_pulse(GTK_PROGRESS_BAR(self->progress));
    gtk_widget_set_visible(data, TRUE);
    return G_SOURCE_CONTINUE;
}

static void stop(TrLoadingBar *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
}

static void update(gpointer data)
{
    TrLoadingBar *self = data;
    const char *name = self->exporter ? tr_export_all_busy_with(self->exporter)
                                      : tr_loader_busy_with(self->session->loader);
    stop(self);
    gtk_widget_set_visible(data, FALSE);
    if (!name)
        return;
    tr_label_printf(self->label, self->exporter ? _("Exporting %s") : _("Opening %s"), name);
    self->timer = g_timeout_add(TICK_MS, tick, self);
}

GtkWidget *tr_loading_bar_new(TrSession *session)
{
    GtkWidget *self = g_object_new(tr_loading_bar_get_type(), "session", session, NULL);
    tr_on(session->loader, "changed::open", self, update, self);
    tr_watch(session->loader, "changed::load", self, update, self);
    return self;
}

GtkWidget *tr_export_bar_new(TrSession *session)
{
    TrLoadingBar *self = g_object_new(tr_loading_bar_get_type(), "session", session, "valign",
                                      GTK_ALIGN_CENTER, NULL);
    self->exporter = session->export_all;
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->cancel), "win.cancel-export");
    tr_watch(session->export_all, "changed", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrLoadingBar, tr_loading_bar, GTK_TYPE_BOX, "loading-bar.ui", TR_CHILD(label),
               TR_CHILD(progress), TR_CHILD(cancel), TR_CALLBACK(stop))
