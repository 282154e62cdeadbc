/* File dialogs. */
#pragma once

#include "app/shell/window.h"

typedef void tr_path_chosen(TrWindow *window, const char *path, gconstpointer data);

/* A dialog that starts in the open image's folder. Set it up further, then run it. */
GtkFileChooser *tr_chooser_new(TrWindow *window, const char *title, GtkFileChooserAction action);

/* The same for opening a file, with images offered first. */
GtkFileChooser *tr_image_chooser_new(TrWindow *window, const char *title);

/* The same for a saved analysis. It starts beside the open one, if there is one. */
GtkFileChooser *tr_analysis_chooser_new(TrWindow *window, const char *title,
                                        GtkFileChooserAction action);

/* Shows the dialog and takes it over. `chosen` is not called if it is dismissed. */
void tr_chooser_run(GtkFileChooser *chooser, tr_path_chosen *chosen, gconstpointer data);
