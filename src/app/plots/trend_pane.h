/* Each region over time. The session must outlive these widgets. */
#pragma once

#include "app/models/session.h"
#include "app/widgets/widgets.h"

/* The plot, with its progress and buttons. Hidden until the trend is shown. */
GtkWidget *tr_trend_pane_new(TrSession *session);

/* Makes an area the plot, and gives it its curves, which it borrows until the next are given. */
void tr_trend_plot_attach(GtkDrawingArea *area, TrSession *session);
void tr_trend_plot_show(GtkDrawingArea *area, GPtrArray *curves);
