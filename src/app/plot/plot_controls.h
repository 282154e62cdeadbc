/* What the user sets the plots by. */
#pragma once

#include "app/plot/plots.h"

#include <gtk/gtk.h>

/* The buttons and the menu in the corner between the plots. */
GtkWidget *tr_plot_controls_new(tr_plots *plots);

/* Asks for the ranges as numbers. */
void tr_ask_plot_ranges(GtkWindow *parent, tr_plots *plots);
