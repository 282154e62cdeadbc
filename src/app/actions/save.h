/* Asking where to save something, and writing it there. */
#pragma once

#include "app/window.h"

/* Something that can be exported. */
typedef struct {
    const char *title;  /* of the dialog, marked with N_() */
    const char *ending; /* follows the image's name in the name offered, as "-rows.csv" */
    /* Appends the file's bytes, from what is on screen once the name has been chosen. */
    bool (*write)(TrWindow *window, const char *path, tr_text *out, tr_error *error);
} tr_saveable;

/* The file is written whole or not at all, and never over an input. `what` must be static. If its
 * ending is that of a CSV file, the dialog has the choice below. */
void tr_save_as(TrWindow *window, const tr_saveable *what);

/* Adds to a dialog, before it is run, the choice of semicolons and decimal commas. Once accepted,
 * that is window->style, which every export and copy shares. */
void tr_save_offer_style(TrWindow *window, GtkFileChooser *chooser);

/* Fails if the path leads to an open file, the dark or flat frame, or a pinned curve's image. */
bool tr_save_spares_inputs(const TrWindow *window, const char *path, tr_error *error);

/* The style for a table: JSON if the name says so, and otherwise CSV in the window's style. */
tr_export_style tr_save_style(const TrWindow *window, const char *path);

/* For `write`: a result, which may be NULL, exactly as transect-cli prints it. */
bool tr_save_result(const TrWindow *window, const tr_result *result, tr_export_style style,
                    tr_text *out, tr_error *error);

/* For `write`: the table of what is plotted along an axis, with its pinned curves. */
bool tr_save_plotted(const TrWindow *window, tr_axis axis, tr_export_style style, tr_text *out,
                     tr_error *error);
