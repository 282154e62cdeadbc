/* Asking where to save something, and writing it there. */
#pragma once

#include "app/shell/window.h"
#include "export/export.h"

/* A dialog that offers `stem`, or for NULL the image's name, with the ending. For CSV it has
 * the choice of semicolons and decimal commas: once accepted, that is in the document, which every
 * export and copy shares. */
GtkFileChooser *tr_save_chooser_new(TrWindow *window, const char *title, const char *stem,
                                    const char *ending);

/* Why the file is an input, as "it is the dark frame"; NULL if it is none. */
const char *tr_save_role_of(const TrWindow *window, const char *path);

typedef enum {
    TR_SAVING_OTHER,
    TR_SAVING_TABLE,
    TR_SAVING_TO_LOG,
} tr_saving;

/* Starts an export. False, once the user has been told, if the path leads to an open file, to one
 * that the analysis names or to one behind a pinned curve; if a log would be replaced; or if a
 * table would replace what is no table of ours. */
bool tr_save_begin(TrWindow *window, const char *path, tr_saving what);

/* Ends one: writes the bytes, which it takes over, or with an `error` reports that instead. */
void tr_save_finish(TrWindow *window, const char *path, tr_text *bytes, const tr_error *error);

/* Or has `write` make the file off the GTK thread, and then releases its data. */
typedef bool (*tr_save_job)(gpointer data, const char *path, tr_error *error);
void tr_save_in_thread(TrWindow *window, const char *path, tr_save_job write, gpointer data,
                       GDestroyNotify release);

/* Or writes an image, as its name says, and then perhaps opens it in a new window. */
void tr_save_image(TrWindow *window, const char *path, tr_image *image, bool opens);

/* Chooses semicolons and decimal commas, or plain CSV, for every export and copy. */
void tr_save_for_spreadsheets(TrWindow *window, bool wanted);

/* The style for a table: JSON if the name says so, and otherwise CSV in the document's style. */
tr_export_style tr_save_style(const TrWindow *window, const char *path);

/* Appends a result, which may be NULL, exactly as transect-cli prints it. */
bool tr_save_result(const TrWindow *window, const tr_result *result, tr_export_style style,
                    tr_text *out, tr_error *error);

/* Appends the table of what is plotted along an axis, with its pinned curves. */
bool tr_save_plotted(const TrWindow *window, tr_axis axis, tr_export_style style, tr_text *out,
                     tr_error *error);
