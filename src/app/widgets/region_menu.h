/* The menus of ui/region-menus.ui. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* What can be added to the image, or done with all the regions. The caller owns it. */
GMenuModel *tr_regions_menu_new(void);

/* Opens that menu, or the selected region's, at a point of a widget, which gets the keys back. */
void tr_show_region_menu(GtkWidget *widget, double x, double y, bool of_selected);
