#include "app/plots/chart.h"

#include "app/plots/captions.h"
#include "app/plots/layers.h"
#include "render/draw/legend.h"

#define RANGE_TINT 0.10
#define SD_TINT 0.24
#define PINNED_PART_OPACITY 0.6F

tr_colour tr_chart_colour(const tr_plot_theme *theme, const tr_plot_side *side,
                          const tr_plotted_curve *curve)
{
    /* Places in the palette. Its blue is the measured curve's, so no pin has it. */
    static const uint32_t channels[] = {4, 0, 3}, components[] = {1, 2};
    static const uint32_t pins[TR_MAX_PINS] = {1, 0, 2, 4, 5, 6, 7, 8};
    const tr_quantity quantity = side->plotting.quantity;
    if (quantity == TR_QUANTITY_MEAN || quantity == TR_QUANTITY_SUM)
        return curve->pin ? tr_plot_palette(theme, pins[side->pins[curve->pin - 1]->colour])
                          : theme->accent;
    tr_colour colour =
        tr_plot_palette(theme, (quantity == TR_QUANTITY_RGB ? channels : components)[curve->part]);
    if (curve->pin && side->plotting.compare == TR_COMPARE_OVERLAY)
        colour.alpha = PINNED_PART_OPACITY;
    return colour;
}

/* Where colour tells a quantity's parts apart, dashes tell the pins. */
static tr_curve_style style_of(const tr_plot *plot, const tr_plot_side *side,
                               const tr_plotted_curve *curve)
{
    const tr_plotted *plotted = &side->plotted;
    const bool several_parts = side->plotting.quantity >= TR_QUANTITY_RGB;
    const bool compared = side->plotting.compare != TR_COMPARE_OVERLAY;
    return (tr_curve_style){
        .colour = tr_chart_colour(&plot->theme, side, curve),
        .filled = !plot->on_paper && plotted->curve_count == 1 && !compared &&
                  plotted->band.min.count == 0,
        .dash = several_parts ? curve->pin - compared : 0,
    };
}

static bool has_layers(TrPlots *plots, const tr_plot_side *side)
{
    return side->plotting.quantity < TR_QUANTITY_RGB &&
           side->plotting.compare == TR_COMPARE_OVERLAY && !isnan(side->plotted.divisor) &&
           tr_layers_are_wanted(plots);
}

/* Layers work in measured values, so a normalised axis is scaled back for them. */
static void draw_layers(const tr_plot *plot, TrPlots *plots, tr_axis axis)
{
    const tr_plot_side *side = tr_plots_side(plots, axis);
    const tr_plotted *plotted = &side->plotted;
    const tr_table *table = &side->measured->table;
    if (!has_layers(plots, side))
        return;
    tr_plot measured = *plot;
    measured.value.range.from *= plotted->divisor;
    measured.value.range.to *= plotted->divisor;
    tr_series series;
    tr_error unused;
    if (!tr_series_from_table(table, 0, tr_table_find(table, plotted->curves[0].name), &series,
                              &unused))
        return;
    tr_draw_layers(&measured, &(tr_profile_scene){plots, axis, side->measured, &series});
    tr_series_clear(&series);
}

/* Where the two curves would be equal. */
static void draw_parity(const tr_plot *plot, double value)
{
    const tr_range along = plot->position.range;
    tr_series_point ends[] = {{along.from, value}, {along.to, value}};
    tr_colour colour = plot->theme.ink;
    colour.alpha *= 0.3F;
    tr_plot_draw_series(plot, &(tr_series){TR_COUNT(ends), ends},
                        (tr_curve_style){.colour = colour, .bare = true});
}

void tr_chart_draw(const tr_plot *plot, TrPlots *plots, tr_axis axis)
{
    const tr_plot_side *side = tr_plots_side(plots, axis);
    const tr_plotted *plotted = &side->plotted;
    const tr_spread_band *band = &plotted->band;
    if (!plotted->result)
        return;
    if (side->plotting.compare != TR_COMPARE_OVERLAY)
        draw_parity(plot, side->plotting.compare == TR_COMPARE_RATIO);
    tr_plot_draw_band(plot, &band->min, &band->max, plot->theme.accent, RANGE_TINT);
    tr_plot_draw_band(plot, &band->below, &band->above, plot->theme.accent, SD_TINT);
    for (uint32_t i = plotted->curve_count; i-- > 0;)
        tr_plot_draw_series(plot, &plotted->curves[i].series,
                            style_of(plot, side, &plotted->curves[i]));
    draw_layers(plot, plots, axis);
}

double tr_chart_legend(const tr_plot *plot, TrPlots *plots, tr_axis axis, double top)
{
    const tr_plot_side *side = tr_plots_side(plots, axis);
    const tr_plotted *plotted = &side->plotted;
    const bool band = plotted->band.min.count > 0;
    const bool lone = plotted->curve_count == 1 && plotted->curves[0].pin == 0 && !band;
    if (!plotted->result || (lone && !plot->on_paper))
        return 0;
    tr_legend all = tr_legend_begin(plot, top);
    /* A figure must say what it is of, also when no curve is named after that. */
    if (plot->on_paper &&
        (plotted->curves[0].pin > 0 || side->plotting.quantity >= TR_QUANTITY_RGB)) {
        g_autofree char *text = tr_plot_shorten(plot, plots->label, plot->width);
        tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
        if (!isnan(top))
            tr_plot_draw_text(plot, text, (tr_point){0, top}, (tr_point){0, 0});
        all.pen.y = all.row_height;
    }
    for (uint32_t i = 0; i < plotted->curve_count; i++) {
        g_autofree char *label = tr_caption_curve(plots, side, &plotted->curves[i]);
        tr_legend_add(&all, label, style_of(plot, side, &plotted->curves[i]), 0);
        if (band && i == 0) {
            const tr_curve_style style = {.colour = plot->theme.accent};
            tr_legend_add(&all, _("± sd"), style, SD_TINT + RANGE_TINT);
            tr_legend_add(&all, _("min to max"), style, RANGE_TINT);
        }
    }
    /* The other marks on a profile have their labels beside them, but a fit is only a curve. */
    if (plot->on_paper && has_layers(plots, side) && tr_layer_shows_fit(plots, side->measured))
        tr_legend_add(&all, _("Gaussian fit"), tr_layer_fit_style(&plot->theme), 0);
    return all.pen.y + all.row_height;
}
