#include "app/widgets/panel.h"

#include "app/base/wording.h"

tr_panel tr_panel_new(const char *title)
{
    const tr_panel panel = {.root = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2),
                            .header = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6),
                            .body = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4)};
    GtkWidget *fold =
        g_object_new(GTK_TYPE_EXPANDER, "label-widget", tr_label_new(title, "heading"), "expanded",
                     TRUE, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(fold), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    g_object_bind_property(fold, "expanded", panel.body, "visible", G_BINDING_DEFAULT);
    gtk_widget_add_css_class(panel.root, "panel");
    gtk_widget_add_css_class(panel.header, "panel-header");
    gtk_box_append(GTK_BOX(panel.header), fold);
    gtk_box_append(GTK_BOX(panel.root), panel.header);
    gtk_box_append(GTK_BOX(panel.root), panel.body);
    return panel;
}

void tr_panel_add_options(tr_panel *panel, const char *description)
{
    panel->options = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    gtk_widget_add_css_class(panel->options, "options");
    /* Once a drop-down's list has been open, GTK no longer closes the popover round it on a click
     * outside, and that popover keeps every key. So it goes when the list does. */
    GtkWidget *popover =
        g_object_new(GTK_TYPE_POPOVER, "child", panel->options, "cascade-popdown", TRUE, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "tr-options-symbolic",
                                     "has-frame", FALSE, "popover", popover, NULL);
    tr_widget_describe(button, description);
    gtk_box_append(GTK_BOX(panel->header), button);
}

static GtkWidget *append_row(GtkWidget *box, GtkWidget *title, GtkWidget *end)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    g_object_set(end, "hexpand", TRUE, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(GTK_BOX(row), title);
    gtk_box_append(GTK_BOX(row), end);
    gtk_box_append(GTK_BOX(box), row);
    return row;
}

GtkWidget *tr_panel_add_row(GtkWidget *box, const char *title, GtkWidget *control)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    return append_row(box, tr_label_new(title, ""), control);
}

GtkWidget *tr_panel_add_number(GtkWidget *box, const char *title)
{
    GtkWidget *number = tr_label_new("", "numeric");
    gtk_label_set_ellipsize(GTK_LABEL(number), PANGO_ELLIPSIZE_END);
    append_row(box, tr_label_new(title, "dim-label"), number);
    return number;
}

void tr_panel_show_state(TrMeasurement *measurement, GtkWidget *numbers, GtkWidget *notice)
{
    const char *text = tr_measurement_get_notice(measurement);
    tr_label_printf(notice, "%s", text);
    gtk_widget_set_visible(notice, text[0] != '\0');
    tr_widget_set_class(numbers, "stale", tr_measurement_is_stale(measurement));
    tr_widget_set_class(notice, "stale", tr_measurement_is_stale(measurement));
}
