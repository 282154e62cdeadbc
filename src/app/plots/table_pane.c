#include "app/plots/table_pane.h"

#include "app/widgets/part.h"
#include "app/widgets/table_view.h"

G_DECLARE_FINAL_TYPE(TrTablePane, tr_table_pane, TR, TABLE_PANE, GtkBox)

struct _TrTablePane {
    GtkBox parent;
    TrSession *session;
    GtkColumnView *list;
    GtkWidget *axes;
};

static void refill(gpointer data)
{
    TrTablePane *self = data;
    TrPlots *plots = self->session->plots;
    const tr_plot_settings *settings = &plots->settings;
    const bool region = tr_plots_shape(plots) == TR_SHAPE_REGION;
    const tr_axis axis = region ? settings->table_axis : TR_AXIS_DEFAULT;
    tr_result *result = settings->as_table ? tr_plots_side(plots, axis)->plotted.result : NULL;
    gtk_widget_set_visible(data, settings->as_table);
    gtk_widget_set_visible(self->axes, region);
    tr_widget_set_class(GTK_WIDGET(self->list), "stale", tr_plots_are_stale(plots));
    tr_table_view_show(self->list, result, NULL, 0);
}

GtkWidget *tr_table_pane_new(TrSession *session)
{
    TrTablePane *self = g_object_new(tr_table_pane_get_type(), "session", session, NULL);
    tr_on(session->plots, "changed::settings", self, refill, self);
    tr_watch(session, "numbers", self, refill, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrTablePane, tr_table_pane, GTK_TYPE_BOX, "table-pane.ui", TR_CHILD(list),
               TR_CHILD(axes))
