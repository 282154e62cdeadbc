#include "app/plots/plot_controls.h"

#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrPlotControls, tr_plot_controls, TR, PLOT_CONTROLS, GtkBox)

struct _TrPlotControls {
    GtkBox parent;
    TrSession *session;
    GtkWidget *pins;
    GMenu *unpin;
};

static void list_pins(gpointer data)
{
    const TrPlotControls *self = data;
    const TrPlots *plots = self->session->plots;
    gtk_widget_set_visible(self->pins, plots->pin_count > 0 || plots->settings.all_regions);
    g_menu_remove_all(self->unpin);
    for (uint32_t i = 0; i < plots->pin_count; i++) {
        g_autoptr(GString) label = g_string_new("");
        g_string_printf(label, _("Remove %s"), plots->pins[i].label);
        /* A lone underscore would mark a mnemonic. */
        g_string_replace(label, "_", "__", 0);
        g_autofree char *action = g_strdup_printf("win.unpin::%u", i + 1);
        g_menu_append(self->unpin, label->str, action);
    }
}

GtkWidget *tr_plot_controls_new(TrSession *session)
{
    TrPlotControls *self = g_object_new(tr_plot_controls_get_type(), "session", session, NULL);
    tr_watch(session->plots, "changed::settings", self, list_pins, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrPlotControls, tr_plot_controls, GTK_TYPE_BOX, "plot-controls.ui", TR_CHILD(pins),
               TR_CHILD(unpin))
