/* The plotted table as rows and columns, kept up to date while it is shown. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

GtkWidget *tr_table_pane_new(TrSession *session);
