#include "app/widgets/region_menu.h"

#include "app/base/beside.h"

#include <adwaita.h>

static gpointer object_new(const char *id)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TR_RESOURCES "/region-menus.ui");
    return g_object_ref(gtk_builder_get_object(builder, id));
}

GMenuModel *tr_regions_menu_new(void)
{
    return object_new("all");
}

/* The popover lives in the window's box, which places it and frees it. */
void tr_show_region_menu(GtkWidget *widget, double x, double y, bool of_selected)
{
    GtkWidget *box =
        adw_application_window_get_content(ADW_APPLICATION_WINDOW(gtk_widget_get_root(widget)));
    g_autoptr(GMenuModel) menu = object_new(of_selected ? "selected" : "all");
    g_clear_pointer(&(GtkWidget *){g_object_get_data(G_OBJECT(box), "tr-menu")},
                    gtk_widget_unparent);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER_MENU, "menu-model", menu, "has-arrow", FALSE,
                                      "halign", GTK_ALIGN_START, NULL);
    g_object_set_data(G_OBJECT(box), "tr-menu", popover);
    gtk_box_append(GTK_BOX(box), popover);
    gtk_widget_translate_coordinates(widget, box, x, y, &x, &y);
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    g_signal_connect_object(popover, "closed", G_CALLBACK(gtk_widget_grab_focus), widget,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    gtk_popover_popup(GTK_POPOVER(popover));
}
