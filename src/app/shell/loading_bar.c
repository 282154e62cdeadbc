#include "app/shell/shell.h"

/* Also how long a load may take before the bar shows at all. */
#define TICK_MS 150

typedef struct {
    TrLoader *loader;
    TrExportAll *exporter; /* if it shows an export of every frame, and not a load */
    GtkWidget *box;
    GtkWidget *label;
    GtkWidget *progress;
    guint timer;
} loading_bar;

static gboolean tick(gpointer data)
{
    const loading_bar *self = data;
    const double fraction =
        self->exporter ? tr_export_all_progress(self->exporter) : tr_loader_progress(self->loader);
    if (fraction > 0)
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), fraction);
    else
        gtk_progress_bar_pulse(GTK_PROGRESS_BAR(self->progress));
    gtk_widget_set_visible(self->box, TRUE);
    return G_SOURCE_CONTINUE;
}

static void stop(loading_bar *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
}

static void update(gpointer data)
{
    loading_bar *self = data;
    const char *name = self->exporter ? tr_export_all_busy_with(self->exporter)
                                      : tr_loader_busy_with(self->loader);
    stop(self);
    gtk_widget_set_visible(self->box, FALSE);
    if (!name)
        return;
    tr_label_printf(self->label, self->exporter ? _("Exporting %s") : _("Opening %s"), name);
    self->timer = g_timeout_add(TICK_MS, tick, self);
}

static loading_bar *bar_new(TrLoader *loader, const char *cancel_action)
{
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "spacing", 18, "halign", GTK_ALIGN_CENTER, "valign",
                                  GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(box, "osd");
    gtk_widget_add_css_class(box, "loading-bar");
    loading_bar *self = tr_state_new(box, sizeof *self);
    *self = (loading_bar){loader, NULL, box, tr_label_new("", ""), gtk_progress_bar_new(), 0};
    g_object_set(self->label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", 30,
                 "max-width-chars", 50, NULL);
    tr_widget_describe(self->progress, _("Progress"));
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
    gtk_box_append(GTK_BOX(lines), self->label);
    gtk_box_append(GTK_BOX(lines), self->progress);
    gtk_box_append(GTK_BOX(box), lines);
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_BUTTON, "label", _("Cancel"), "action-name",
                                              cancel_action, NULL));
    g_signal_connect_swapped(box, "destroy", G_CALLBACK(stop), self);
    return self;
}

GtkWidget *tr_loading_bar_new(TrSession *session)
{
    TrLoader *loader = session->loader;
    loading_bar *self = bar_new(loader, "win.cancel-open");
    tr_watch(loader, "changed::open", self->box, update, self);
    tr_watch(loader, "changed::load", self->box, update, self);
    return self->box;
}

GtkWidget *tr_export_bar_new(TrSession *session)
{
    loading_bar *self = bar_new(session->loader, "win.cancel-export");
    self->exporter = session->export_all;
    gtk_widget_set_valign(self->box, GTK_ALIGN_CENTER);
    tr_watch(session->export_all, "changed", self->box, update, self);
    return self->box;
}
