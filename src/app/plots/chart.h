/* A side of the plots as a drawing, the same on the screen and on paper. */
#pragma once

#include "app/models/plots.h"
#include "app/plots/theme.h"

tr_colour tr_chart_colour(const tr_plot_theme *theme, const tr_plot_side *side,
                          const tr_plotted_curve *curve);

/* The band, the curves and the layers. */
void tr_chart_draw(const tr_plot *plot, TrPlots *plots, tr_axis axis);

/* Lays the legend out in rows as wide as the plot and returns its height, which is 0 if a lone
 * curve needs none. It is drawn downwards from `top`, unless that is NaN. */
double tr_chart_legend(const tr_plot *plot, TrPlots *plots, tr_axis axis, double top);
