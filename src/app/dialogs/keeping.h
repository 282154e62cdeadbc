/* Saving the analysis, and asking before unsaved work is lost. */
#pragma once

#include "app/shell/window.h"

void tr_window_save(TrWindow *window);
void tr_window_save_as(TrWindow *window);

/* Calls `then` with a copy of `paths`, which may be NULL: at once if nothing would be lost, and
 * otherwise once the user has saved the work or let it go. */
typedef void tr_going_on(TrWindow *window, const char *const *paths);
void tr_after_keeping(TrWindow *window, tr_going_on *then, const char *const *paths);

/* Asks before the window closes, keeps a copy against a crash, and offers what a crash has left.
 * A file that cannot be written after the window has closed gets a dialog of its own. */
void tr_window_guard_work(TrWindow *window);
