/* The histogram, over a colour bar whose two handles set the contrast. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The session must outlive these. */
GtkWidget *tr_histogram_new(TrSession *session);

/* Rows for the colour map and for typing the contrast. */
GtkWidget *tr_contrast_new(TrSession *session);
