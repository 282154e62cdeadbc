/* What is drawn on a profile's plot, above its axes. */
#pragma once

#include "app/plot/plot.h"
#include "app/state/view.h"

typedef struct {
    const TrView *view;
    tr_axis axis;
    const tr_result *result;
    const tr_series *series; /* a point for each row of the result's table */
} tr_profile_scene;

typedef void tr_plot_layer(const tr_plot *plot, const tr_profile_scene *scene);

tr_plot_layer tr_layer_curve;
tr_plot_layer tr_layer_cursor;

/* Every layer, from the bottom up. */
tr_plot_layer tr_draw_layers;
