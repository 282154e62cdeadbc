/* Bars that stand side by side along a plot's positions, and together span all of them. */
#pragma once

#include "render/draw/plot.h"

/* Fills them with the current colour. Each extent is in cairo's units across the plot, and NaN
 * leaves a gap. On the screen, a bar must be one unit wide. */
void tr_plot_fill_bars(const tr_plot *plot, const tr_extent *bars, size_t count);
