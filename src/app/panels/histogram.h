/* The histogram, over a colour bar whose two handles set the contrast. */
#pragma once

#include "app/state/look.h"

#include <gtk/gtk.h>

/* The look must outlive these. */
GtkWidget *tr_histogram_new(TrLook *look);

/* The contrast in figures, and the buttons that go under the histogram. */
GtkWidget *tr_contrast_bar_new(TrLook *look);

/* Appends rows for the colour map and for typing the contrast. */
void tr_contrast_add_options(GtkWidget *box, TrLook *look);
