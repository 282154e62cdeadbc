/* The frame bar's sliders: for files, channels, slices and times, or for frames that have no axes.
 */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* Adds a row for each, which shows only while the open files have more than one place along it. */
void tr_add_frame_sliders(GtkGrid *grid, TrSession *session);
