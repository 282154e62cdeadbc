/* The histogram, over a colour bar whose two handles set the contrast. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The session must outlive these. */
GtkWidget *tr_histogram_new(TrSession *session);

/* The contrast in numbers, and the buttons that go under the histogram. */
GtkWidget *tr_contrast_bar_new(TrSession *session);

/* Appends rows for the colour map and for typing the contrast. */
void tr_contrast_add_options(GtkWidget *box, TrSession *session);
