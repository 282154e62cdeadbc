/* The column or the row profile, on the image's own axis; or, for TR_AXIS_DEFAULT, the profile of a
 * line or of rings, on an axis of its own. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The widget's box is the area for data, and must be exactly as wide (for columns) or as high (for
 * rows) as the canvas. Its labels are drawn outside it, within these margins. */
#define TR_PLOT_SIDE_MARGIN 62
#define TR_PLOT_END_MARGIN 26

G_DECLARE_FINAL_TYPE(TrProfilePlot, tr_profile_plot, TR, PROFILE_PLOT, GtkWidget)

GtkWidget *tr_profile_plot_new(TrSession *session, tr_axis axis);
