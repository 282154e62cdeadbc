/* The devices compared. The session must outlive these widgets. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The wall time of the latest runs, on a logarithmic axis, with a line for each device. Above it
 * are the headline and the way to the lab. */
GtkWidget *tr_timing_chart_new(TrSession *session);

/* Fills an upright box with the key to those lines, and each device's median times. */
void tr_timing_legend_attach(GtkWidget *box, TrSession *session);
