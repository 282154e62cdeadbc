#include "app/plots/plot_controls.h"

#include "app/widgets/widgets.h"

typedef struct {
    TrPlots *plots;
    GtkWidget *table_axes;
    GtkWidget *pin_menu;
    GMenu *unpin;
} controls;

static GtkWidget *row_new(GtkWidget *parent)
{
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);
    gtk_widget_add_css_class(box, "linked");
    gtk_box_append(GTK_BOX(parent), box);
    return box;
}

static void add_choice(GtkWidget *box, const char *label, const char *action, const char *tooltip)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", label, "tooltip-text", tooltip, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    gtk_box_append(GTK_BOX(box), button);
}

/* The parent owns the section. */
static GMenu *add_section(GMenu *parent)
{
    g_autoptr(GMenu) section = g_menu_new();
    g_menu_append_section(parent, NULL, G_MENU_MODEL(section));
    return section;
}

static GMenu *pin_menu_new(controls *self)
{
    GMenu *menu = g_menu_new();
    GMenu *section = add_section(menu);
    g_menu_append(section, _("Overlay"), "win.compare::overlay");
    g_menu_append(section, _("Difference"), "win.compare::difference");
    g_menu_append(section, _("Ratio"), "win.compare::ratio");
    g_menu_append(add_section(menu), _("Line Up Starts"), "win.align-starts");
    self->unpin = add_section(menu);
    g_menu_append(add_section(menu), _("Remove All Pins"), "win.clear-pins");
    return menu;
}

static GMenu *menu_new(void)
{
    GMenu *menu = g_menu_new();
    GMenu *section = add_section(menu);
    g_menu_append(section, _("Spread"), "win.spread");
    g_menu_append(section, _("Red, Green and Blue"), "win.plot-rgb");
    g_menu_append(section, _("Average Normal"), "win.plot-normal");
    section = add_section(menu);
    g_menu_append(section, _("Normalise to Peak"), "win.normalise");
    g_menu_append(section, _("Log Scale"), "win.log-scale");
    g_menu_append(section, _("Physical Units"), "win.physical-units");
    g_menu_append(section, _("Lock Range"), "win.lock-range");
    g_menu_append(section, _("Set Range…"), "win.set-range");
    g_menu_append(add_section(menu), _("Table"), "win.table");
    return menu;
}

static void list_pins(controls *self)
{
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

static void update(gpointer data)
{
    controls *self = data;
    const TrPlots *plots = self->plots;
    gtk_widget_set_visible(self->table_axes,
                           plots->settings.as_table && tr_plots_shape(plots) == TR_SHAPE_REGION);
    gtk_widget_set_visible(self->pin_menu, plots->pin_count > 0);
    if ((uint32_t)g_menu_model_get_n_items(G_MENU_MODEL(self->unpin)) != plots->pin_count)
        list_pins(self);
}

/* Takes over the menu. */
static GtkWidget *add_menu_button(GtkWidget *row, const char *icon, const char *name, GMenu *menu)
{
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", icon, "direction",
                                     GTK_ARROW_UP, "menu-model", menu, NULL);
    g_object_unref(menu);
    tr_widget_describe(button, name);
    gtk_box_append(GTK_BOX(row), button);
    return button;
}

static void add_buttons(controls *self, GtkWidget *row)
{
    GtkWidget *pin = gtk_button_new_from_icon_name("view-pin-symbolic");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(pin), "win.pin");
    tr_widget_describe(pin, _("Pin the Curve to Compare"));
    gtk_box_append(GTK_BOX(row), pin);
    self->pin_menu =
        add_menu_button(row, "pan-up-symbolic", _("Pinned Curves"), pin_menu_new(self));
    add_menu_button(row, "view-more-symbolic", _("Plot Options"), menu_new());
}

GtkWidget *tr_plot_controls_new(TrPlots *plots)
{
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  4, "halign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(box, "compact");
    controls *self = tr_state_new(box, sizeof *self);
    *self = (controls){.plots = plots, .table_axes = row_new(box)};
    add_choice(self->table_axes, "x", "win.table-axis::columns", _("List the Columns"));
    add_choice(self->table_axes, "y", "win.table-axis::rows", _("List the Rows"));
    add_buttons(self, row_new(box));
    GtkWidget *row = row_new(box);
    add_choice(row, _("Mean"), "win.plot-means", _("Plot the Mean of Each Column and Row"));
    add_choice(row, _("Sum"), "win.plot-sums", _("Plot the Sum of Each Column and Row"));
    tr_watch(plots, "changed", box, update, self);

    return box;
}
