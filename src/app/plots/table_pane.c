#include "app/plots/table_pane.h"

#include "app/base/beside.h"
#include "app/widgets/table_view.h"
#include "app/widgets/widgets.h"

G_DECLARE_FINAL_TYPE(TrTablePane, tr_table_pane, TR, TABLE_PANE, GtkBox)

struct _TrTablePane {
    GtkBox parent;
    TrPlots *plots;
    GtkColumnView *list;
    GtkWidget *axes;
};

G_DEFINE_FINAL_TYPE(TrTablePane, tr_table_pane, GTK_TYPE_BOX)

static void refill(gpointer data)
{
    TrTablePane *self = data;
    const tr_plot_settings *settings = &self->plots->settings;
    const bool region = tr_plots_shape(self->plots) == TR_SHAPE_REGION;
    const tr_axis axis = region ? settings->table_axis : TR_AXIS_DEFAULT;
    tr_result *result =
        settings->as_table ? tr_plots_side(self->plots, axis)->plotted.result : NULL;
    gtk_widget_set_visible(data, settings->as_table);
    gtk_widget_set_visible(self->axes, region);
    tr_widget_set_class(GTK_WIDGET(self->list), "stale", tr_plots_are_stale(self->plots));
    tr_table_view_show(self->list, result, NULL, 0);
}

GtkWidget *tr_table_pane_new(TrSession *session)
{
    TrTablePane *self = g_object_new(tr_table_pane_get_type(), NULL);
    self->plots = session->plots;
    tr_on(session->plots, "changed::settings", self, refill, self);
    tr_watch(session, "numbers", self, refill, self);
    return GTK_WIDGET(self);
}

static void tr_table_pane_class_init(TrTablePaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/table-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, TrTablePane, list);
    gtk_widget_class_bind_template_child(widget_class, TrTablePane, axes);
}

static void tr_table_pane_init(TrTablePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
