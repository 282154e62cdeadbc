/* A button for each tool or, in a narrow window, one button that lists them. */
#include "app/canvas/tools.h"
#include "app/shell/shell.h"

static GtkWidget *button_new(const tr_tool *tool)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", tool->icon, "action-target",
                     g_variant_new_string(tool->name), "action-name", "win.tool", NULL);
    g_autofree char *key = g_ascii_strup(tool->key, -1);
    g_autofree char *tooltip = g_strdup_printf("%s (%s)", _(tool->title), key);
    tr_widget_describe(button, _(tool->title));
    gtk_widget_set_tooltip_text(button, tooltip);
    return button;
}

static void show_icon_if_chosen(GtkToggleButton *button, GtkMenuButton *list)
{
    if (gtk_toggle_button_get_active(button))
        gtk_menu_button_set_icon_name(list, gtk_button_get_icon_name(GTK_BUTTON(button)));
}

static void add_item(GMenu *menu, const tr_tool *tool)
{
    g_autoptr(GMenuItem) item = g_menu_item_new(_(tool->title), NULL);
    g_menu_item_set_action_and_target(item, "win.tool", "s", tool->name);
    g_menu_item_set_attribute(item, "accel", "s", tool->key);
    g_menu_append_item(menu, item);
}

GtkWidget *tr_tool_bar_new(void)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 1);
    gtk_widget_add_css_class(row, "tools");
    GtkWidget *list =
        g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", tr_tools[0]->icon, "always-show-arrow",
                     TRUE, "has-frame", FALSE, "halign", GTK_ALIGN_START, NULL);
    tr_widget_describe(list, _("Tools"));
    g_autoptr(GMenu) menu = g_menu_new();
    for (const tr_tool *const *tool = tr_tools; *tool; tool++) {
        GtkWidget *button = button_new(*tool);
        g_signal_connect_object(button, "toggled", G_CALLBACK(show_icon_if_chosen), list, 0);
        gtk_box_append(GTK_BOX(row), button);
        add_item(menu, *tool);
    }
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(list), G_MENU_MODEL(menu));
    AdwSqueezer *either = ADW_SQUEEZER(adw_squeezer_new());
    adw_squeezer_add(either, row);
    adw_squeezer_add(either, list);
    return GTK_WIDGET(either);
}
