/* What is drawn over a profile's curve, on the screen and in exported figures.
 *
 * A layer places things with tr_plot_point(), giving positions in pixels (the table's first column)
 * and measured values, whatever the axes' units, scale and normalising. Layers are left out while
 * the measured curve is: for a difference, a ratio, R, G and B, and the normal. */
#pragma once

#include "app/models/plots.h"
#include "app/plots/theme.h"

typedef struct {
    TrPlots *plots;
    tr_axis axis; /* TR_AXIS_DEFAULT for a line or a radial profile */
    const tr_result *result;
    const tr_series *series; /* the mean or the sum: a point for each row of the result's table */
} tr_profile_scene;

typedef void tr_plot_layer(const tr_plot *plot, const tr_profile_scene *scene);

tr_plot_layer tr_layer_peaks;
tr_plot_layer tr_layer_summary;
tr_plot_layer tr_layer_cursors;

/* Whether tr_layer_summary draws a fit over this profile, and how. */
bool tr_layer_shows_fit(TrPlots *plots, const tr_result *profile);
tr_curve_style tr_layer_fit_style(const tr_plot_theme *theme);

/* False when no layer would draw anything. */
bool tr_layers_are_wanted(TrPlots *plots);

/* Every layer, from the bottom up. */
tr_plot_layer tr_draw_layers;
