/* Where the keyboard goes. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Gives the keys back to the image of the widget's window. False if none is on screen. */
bool tr_focus_image(GtkWidget *widget);

/* Does that whenever a click leaves them with a button, which Space or Return would press again. */
void tr_focus_image_after_clicks(GtkWindow *window);
