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

/* The file is written whole or not at all, and never over the open image. `what` must be static. */
void tr_save_as(TrWindow *window, const tr_saveable *what);

/* The style for a table: JSON if the name says so, and otherwise CSV as the command line asked. */
tr_export_style tr_save_style(const TrWindow *window, const char *path);

/* For `write`: a result, which may be NULL, exactly as transect-cli prints it. */
bool tr_save_result(const TrWindow *window, const tr_result *result, tr_export_style style,
                    tr_text *out, tr_error *error);
