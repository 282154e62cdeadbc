/* The position that is pointed at, on a plot or in the image, with each curve's value there. */
#pragma once

#include "app/plots/chart.h"

/* Draws nothing if `position` is NaN. The numbers stay below `top`, where the legend ends. */
void tr_draw_readout(const tr_plot *plot, const tr_plot_side *side, double position, double top);
