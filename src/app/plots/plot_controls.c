#include "app/plots/plot_controls.h"

#include "app/base/beside.h"
#include "app/widgets/widgets.h"

G_DECLARE_FINAL_TYPE(TrPlotControls, tr_plot_controls, TR, PLOT_CONTROLS, GtkBox)

struct _TrPlotControls {
    GtkBox parent;
    TrPlots *plots;
    GtkWidget *pins;
    GMenu *unpin;
};

G_DEFINE_FINAL_TYPE(TrPlotControls, tr_plot_controls, GTK_TYPE_BOX)

static void list_pins(gpointer data)
{
    const TrPlotControls *self = data;
    gtk_widget_set_visible(self->pins,
                           self->plots->pin_count > 0 || self->plots->settings.all_regions);
    g_menu_remove_all(self->unpin);
    for (uint32_t i = 0; i < self->plots->pin_count; i++) {
        g_autoptr(GString) label = g_string_new("");
        g_string_printf(label, _("Remove %s"), self->plots->pins[i].label);
        /* A lone underscore would mark a mnemonic. */
        g_string_replace(label, "_", "__", 0);
        g_autofree char *action = g_strdup_printf("win.unpin::%u", i + 1);
        g_menu_append(self->unpin, label->str, action);
    }
}

GtkWidget *tr_plot_controls_new(TrPlots *plots)
{
    TrPlotControls *self = g_object_new(tr_plot_controls_get_type(), NULL);
    self->plots = plots;
    tr_watch(plots, "changed::settings", self, list_pins, self);
    return GTK_WIDGET(self);
}

static void tr_plot_controls_class_init(TrPlotControlsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/plot-controls.ui");
    gtk_widget_class_bind_template_child(widget_class, TrPlotControls, pins);
    gtk_widget_class_bind_template_child(widget_class, TrPlotControls, unpin);
}

static void tr_plot_controls_init(TrPlotControls *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
