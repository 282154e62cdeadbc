/* Plots in the colours and the font of the window. */
#pragma once

#include "render/draw/plot.h"

#include <gtk/gtk.h>

/* The widget's present colours and font. Valid while it is being drawn. */
tr_plot_theme tr_plot_theme_of(GtkWidget *widget);
