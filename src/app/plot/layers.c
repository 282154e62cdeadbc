#include "app/plot/layers.h"

static const struct {
    tr_plot_layer *draw;
    tr_measure measure;
} layers[] = {
    {tr_layer_cursors, TR_MEASURE_CURSORS},
    {tr_layer_summary, TR_MEASURE_SUMMARY},
    {tr_layer_peaks, TR_MEASURE_PEAKS},
};

bool tr_layers_are_wanted(const TrSession *session)
{
    for (size_t i = 0; i < TR_COUNT(layers); i++)
        if (session->wanted[layers[i].measure])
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
