/* The pane below the image, with a tab for each page that is in use. */
#pragma once

#include <gtk/gtk.h>

G_DECLARE_FINAL_TYPE(TrPane, tr_pane, TR, PANE, GtkBox)

/* A page makes itself visible when it is needed, and then comes to the front. The pane is there
 * while any page is. */
void tr_pane_add(TrPane *self, const char *title, GtkWidget *page);
