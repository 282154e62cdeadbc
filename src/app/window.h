/* The window: it puts the parts together, and is what actions act on. */
#pragma once

#include "analysis/options.h"
#include "app/state/loader.h"
#include "app/state/view.h"

#include <adwaita.h>

#define TR_APP_ID "app.transect.Transect"
#define TR_RESOURCES "/app/transect/Transect"

G_DECLARE_FINAL_TYPE(TrWindow, tr_window, TR, WINDOW, AdwApplicationWindow)

struct _TrWindow {
    AdwApplicationWindow parent;
    TrSession *session;
    TrView *view;
    TrLoader *loader;
    tr_export_style style;
    bool as_stored;

    /* Private: from the template. The toasts are NULL once the window has closed. */
    AdwToastOverlay *toasts;
    AdwWindowTitle *title;
    GtkStack *pages;
    AdwBin *welcome;
    GtkWidget *sidebar;
};

/* The loader is the session's, and may be reading the options' files already. */
TrWindow *tr_window_new(GtkApplication *application, TrSession *session, TrLoader *loader,
                        const tr_options *options);

/* Opens a file's first frame, or a folder's first file. */
void tr_window_open(TrWindow *window, const char *path);

/* The same for a list of GFiles. False if nothing is being opened. */
bool tr_window_open_files(TrWindow *window, GSList *files);

/* Opens the image or the files on the clipboard. */
void tr_window_paste(TrWindow *window);

/* Opens files that are dropped on the overlay. */
void tr_window_accept_drops(TrWindow *window, GtkOverlay *overlay);

/* The file's path, owned by the file; or NULL, once the user has been told that it has none. */
const char *tr_window_local_path(TrWindow *window, GFile *file);

/* A passing word, as plain text. Problems go to tr_session_report(). */
void tr_window_toast(TrWindow *window, const char *format, ...) TR_PRINTF(2);

/* One of the containers in window.ui that parts go into, by its id. */
gpointer tr_window_slot(TrWindow *window, const char *name);
