/* The key to a plot's curves, in rows as wide as the plot. */
#pragma once

#include "render/draw/plot.h"

typedef struct {
    const tr_plot *plot;
    double top;
    double row_height;
    tr_point pen; /* where the next entry would go; the legend ends a row's height below it */
} tr_legend;

/* It is drawn downwards from `top`. If that is NaN, it is only laid out. */
tr_legend tr_legend_begin(const tr_plot *plot, double top);

/* With a `tint` the key is a patch, and otherwise a line. */
void tr_legend_add(tr_legend *all, const char *label, tr_curve_style style, double tint);
