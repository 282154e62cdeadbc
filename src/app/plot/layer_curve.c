/* The profile itself. */
#include "app/plot/layers.h"

void tr_layer_curve(const tr_plot *plot, const tr_profile_scene *scene)
{
    tr_plot_draw_series(plot, scene->series,
                        (tr_curve_style){.colour = plot->theme.accent, .filled = true});
}
