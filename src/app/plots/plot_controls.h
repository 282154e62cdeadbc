/* What the user sets the plots by. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The buttons and the menu in the corner between the plots. */
GtkWidget *tr_plot_controls_new(TrSession *session);
