/* Buttons for the commonest tools, and a menu of them all and of the regions that can be added.
 * A narrow window has only the menu. */
#include "app/canvas/tools.h"
#include "app/shell/shell.h"
#include "app/widgets/region_menu.h"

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

static GMenuModel *menu_new(void)
{
    g_autoptr(GMenu) tools = g_menu_new();
    g_autoptr(GMenuModel) regions = tr_regions_menu_new();
    for (const tr_tool *const *tool = tr_tools; *tool; tool++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(_((*tool)->title), NULL);
        g_menu_item_set_action_and_target(item, "win.tool", "s", (*tool)->name);
        g_menu_append_item(tools, item);
    }
    GMenu *menu = g_menu_new();
    g_menu_append_submenu(menu, _("Regions and Masks"), regions);
    g_menu_append_section(menu, NULL, G_MENU_MODEL(tools));
    return G_MENU_MODEL(menu);
}

static GtkWidget *list_new(TrSession *session)
{
    g_autoptr(GMenuModel) menu = menu_new();
    GtkWidget *list = g_object_new(GTK_TYPE_MENU_BUTTON, "menu-model", menu, "has-frame", FALSE,
                                   "halign", GTK_ALIGN_START, NULL);
    tr_widget_describe(list, _("Tools"));
    g_object_set_data(G_OBJECT(list), "tr-session", session);
    return list;
}

/* A menu's button shows the tool, unless that has a button of its own beside it. */
static void show_tool(gpointer list)
{
    const tr_tool *tool = tr_current_tool(g_object_get_data(list, "tr-session"));
    const bool beside = tool->has_button && GTK_IS_BOX(gtk_widget_get_parent(list));
    g_object_set(list, "icon-name", beside ? "pan-down-symbolic" : tool->icon, "always-show-arrow",
                 !beside, NULL);
}

GtkWidget *tr_tool_bar_new(TrSession *session)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 1);
    gtk_widget_add_css_class(row, "tools");
    for (const tr_tool *const *tool = tr_tools; *tool; tool++)
        if ((*tool)->has_button)
            gtk_box_append(GTK_BOX(row), button_new(*tool));
    GtkWidget *lists[] = {tr_append(row, list_new(session)), list_new(session)};
    AdwSqueezer *either = ADW_SQUEEZER(adw_squeezer_new());
    adw_squeezer_add(either, row);
    adw_squeezer_add(either, lists[1]);
    for (size_t i = 0; i < TR_COUNT(lists); i++)
        tr_watch(session->view, "changed::tool", lists[i], show_tool, lists[i]);
    return GTK_WIDGET(either);
}
