#include "app/plot/layers.h"

static tr_plot_layer *const layers[] = {
    tr_layer_cursors,
    tr_layer_summary,
    tr_layer_peaks,
    NULL,
};

void tr_draw_layers(const tr_plot *plot, const tr_profile_scene *scene)
{
    for (tr_plot_layer *const *layer = layers; *layer; layer++) {
        tr_plot_clip(plot);
        (*layer)(plot, scene);
        cairo_restore(plot->cr);
    }
}
