#include "app/plots/layers.h"

static const struct {
    tr_plot_layer *draw;
    const char *measurement;
} layers[] = {
    {tr_layer_cursors, "cursors"},
    {tr_layer_summary, "measure"},
    {tr_layer_peaks, "peaks"},
};

bool tr_layers_are_wanted(TrPlots *plots)
{
    for (size_t i = 0; i < TR_COUNT(layers); i++)
        if (tr_measurements_find(plots->measurements, layers[i].measurement))
            return true;
    return false;
}

void tr_draw_layers(const tr_plot *plot, const tr_profile_scene *scene)
{
    for (size_t i = 0; i < TR_COUNT(layers); i++) {
        tr_plot_clip(plot);
        layers[i].draw(plot, scene);
        cairo_restore(plot->cr);
    }
}
