/* The strip chart of a live measurement, with its log. Hidden until it is asked for. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

GtkWidget *tr_strip_pane_new(TrSession *session);
