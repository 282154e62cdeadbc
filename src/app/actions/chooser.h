/* File dialogs. */
#pragma once

#include "app/window.h"

typedef void tr_path_chosen(TrWindow *window, const char *path, gconstpointer data);

/* A dialog that starts in the open image's folder. Set it up further, then run it. */
GtkFileChooser *tr_chooser_new(TrWindow *window, const char *title, GtkFileChooserAction action);

/* Offers the files with these suffixes, given with spaces between; NULL offers every file. */
void tr_chooser_add_filter(GtkFileChooser *chooser, const char *name, const char *suffixes);

/* Shows the dialog and takes it over. `chosen` is not called if it is dismissed. */
void tr_chooser_run(GtkFileChooser *chooser, tr_path_chosen *chosen, gconstpointer data);
