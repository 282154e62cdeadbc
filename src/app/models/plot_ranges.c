/* The positions and values that the plots are shown over. */
#include "app/models/plots.h"

#define LEAST_POSITIONS 2.0

static tr_range all_positions(const tr_plot_side *side)
{
    const tr_extent ends =
        side->plotted.result ? tr_plotted_positions(&side->plotted) : (tr_extent){0, 1};
    return (tr_range){.from = ends.low, .to = fmax(ends.high, ends.low + 1)};
}

tr_range tr_plots_positions(TrPlots *plots, tr_axis axis)
{
    const tr_viewport *viewport = tr_view_get_viewport(plots->view);
    if (tr_plots_shape(plots) == TR_SHAPE_REGION)
        return axis == TR_AXIS_ROWS ? tr_viewport_y_range(viewport) : tr_viewport_x_range(viewport);
    const tr_plot_side *side = tr_plots_side(plots, axis);
    const tr_range all = all_positions(side);
    const double span = fmax(side->positions.to - side->positions.from, LEAST_POSITIONS);
    if (!side->zoomed || span >= all.to - all.from)
        return all;
    const double from = tr_clamp(side->positions.from, all.from, all.to - span);
    return (tr_range){.from = from, .to = from + span};
}

tr_range tr_plots_values(TrPlots *plots, tr_axis axis)
{
    const tr_plot_side *side = tr_plots_side(plots, axis);
    return side->locked ? side->values
                        : tr_plotted_value_range(&side->plotted, tr_plots_positions(plots, axis),
                                                 plots->settings.logarithmic);
}

void tr_plots_lock(TrPlots *plots, tr_axis axis, const tr_range *values)
{
    tr_plot_side *side = &plots->sides[tr_plots_side_index(axis)];
    side->locked = values != NULL;
    if (values)
        side->values = *values;
    tr_model_changed(plots, NULL);
}

void tr_plots_zoom(TrPlots *plots, const tr_range *positions)
{
    tr_plot_side *side = &plots->sides[0];
    const tr_range all = all_positions(side);
    side->zoomed = positions && positions->to - positions->from < all.to - all.from;
    if (positions)
        side->positions = *positions;
    tr_model_changed(plots, NULL);
}
