#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* Lets the pointer drag the two cursors on a profile plot, and click peaks in and out. Other drags
 * are left to the plot. */
void tr_cursor_drag_attach(GtkWidget *plot, TrSession *session, tr_axis axis);
