/* The highest and lowest mean of a line or of rings, where the row profile would be. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* It needs no least size: what does not fit is scrolled to. */
GtkWidget *tr_shape_summary_new(TrSession *session);
