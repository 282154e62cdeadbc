#include "app/plot/layers.h"

static tr_plot_layer *const layers[] = {
    tr_layer_curve,
    tr_layer_cursor,
};

void tr_draw_layers(const tr_plot *plot, const tr_profile_scene *scene)
{
    for (size_t i = 0; i < TR_COUNT(layers); i++) {
        tr_plot_clip(plot);
        layers[i](plot, scene);
        cairo_restore(plot->cr);
    }
}
