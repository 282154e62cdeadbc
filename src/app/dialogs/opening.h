/* Opens what the user has chosen, pasted or dropped, and asks first if that would lose work. */
#pragma once

#include "app/shell/window.h"

/* Opens a file's first frame, a folder's first file, or a saved analysis. */
void tr_window_open(TrWindow *window, const char *path);

/* The same for a list of GFiles. False if nothing is being opened. */
bool tr_window_open_files(TrWindow *window, GSList *files);

void tr_window_accept_drops(TrWindow *window);
