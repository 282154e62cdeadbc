/* The window: it puts the parts together, and is what actions act on. */
#pragma once

#include "app/base/beside.h"
#include "app/models/session.h"

#include <adwaita.h>

G_DECLARE_FINAL_TYPE(TrWindow, tr_window, TR, WINDOW, AdwApplicationWindow)

struct _TrWindow {
    AdwApplicationWindow parent;
    TrSession *session;

    /* Private: from the template. The toasts are NULL once the window has closed. */
    AdwToastOverlay *toasts;
    AdwWindowTitle *title;
    GtkStack *pages;
    AdwBin *welcome;
    GtkWidget *sidebar;
};

/* The session may be reading files already. The window has no actions until they are installed. */
TrWindow *tr_window_new(GtkApplication *application, TrSession *session);

/* The file's path, owned by the file; or NULL, once the user has been told that it has none. */
const char *tr_window_local_path(TrWindow *window, GFile *file);

/* One of the containers in window.ui that parts go into, by its id. */
gpointer tr_window_slot(TrWindow *window, const char *name);
