/* The plotted table as rows and columns, kept up to date while it is shown. */
#pragma once

#include "app/plot/plots.h"

#include <gtk/gtk.h>

GtkWidget *tr_table_view_new(tr_plots *plots);
