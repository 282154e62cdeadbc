#include "app/plots/captions.h"

#include "app/base/wording.h"

char *tr_caption_quantity(TrPlots *plots, tr_axis axis)
{
    static const char *const names[][3] = {
        [TR_QUANTITY_MEAN] = {N_("Mean"), N_("Column mean"), N_("Row mean")},
        [TR_QUANTITY_SUM] = {N_("Sum"), N_("Column sum"), N_("Row sum")},
        [TR_QUANTITY_RGB] = {N_("Mean"), N_("Column mean"), N_("Row mean")},
        [TR_QUANTITY_NORMAL] = {N_("Normal"), N_("Column normal"), N_("Row normal")},
    };
    if (tr_document_get_selection(plots->document).crosshair.shown)
        return g_strdup(axis == TR_AXIS_ROWS ? _("One column") : _("One row"));
    const bool region = tr_plots_shape(plots) == TR_SHAPE_REGION;
    return g_strdup(_(names[tr_plots_quantity(plots)][region ? 1 + (axis == TR_AXIS_ROWS) : 0]));
}

char *tr_caption_treatment(const tr_plot_options *plotting)
{
    static const char *const names[][2] = {
        [TR_COMPARE_OVERLAY] = {NULL, N_("normalised")},
        [TR_COMPARE_DIFFERENCE] = {N_("minus pin"), N_("normalised, minus pin")},
        [TR_COMPARE_RATIO] = {N_("over pin"), N_("normalised, over pin")},
    };
    const char *name = names[plotting->compare][plotting->normalise];
    return g_strdup(name ? _(name) : "");
}

const char *tr_caption_unit(const tr_plot_side *side)
{
    const tr_plot_options *plotting = &side->plotting;
    if (plotting->normalise || plotting->compare == TR_COMPARE_RATIO ||
        plotting->quantity == TR_QUANTITY_NORMAL)
        return NULL;
    const tr_result *result = side->measured;
    return result ? g_intern_string(tr_say_value_unit(result->unit, result->is_estimate).text) : "";
}

tr_physical_line tr_caption_line(TrPlots *plots, tr_axis axis)
{
    const tr_result *measured = tr_plots_side(plots, axis)->measured;
    if (!measured || plots->settings.in_pixels)
        return (tr_physical_line){0};
    const tr_physical_line line = tr_physical_line_of(&measured->table);
    return isnan(line.step) ? (tr_physical_line){0} : line;
}

char *tr_caption_position(TrPlots *plots, tr_axis axis, bool always_unit)
{
    const tr_shape_kind shape = tr_plots_shape(plots);
    const char *name = shape == TR_SHAPE_LINE     ? _("distance")
                       : shape == TR_SHAPE_RADIAL ? _("radius")
                       : axis == TR_AXIS_ROWS     ? "y"
                                                  : "x";
    if (tr_caption_line(plots, axis).step != 0)
        return g_strdup_printf("%s (%s)", name,
                               tr_say_unit(&tr_plots_side(plots, axis)->measured->scale));
    return always_unit ? g_strdup_printf(_("%s (pixels)"), name) : g_strdup(name);
}

static const char *part_name(tr_quantity quantity, const tr_plotted_curve *curve)
{
    static const char *const channels[] = {N_("Red"), N_("Green"), N_("Blue")};
    if (quantity == TR_QUANTITY_RGB)
        return _(channels[curve->part]);
    return quantity == TR_QUANTITY_NORMAL ? curve->name : NULL;
}

char *tr_caption_curve(const TrPlots *plots, const tr_plot_side *side,
                       const tr_plotted_curve *curve)
{
    const char *part = part_name(side->plotting.quantity, curve);
    if (curve->pin == 0)
        return g_strdup(part ? part : plots->label);
    const char *label = side->pins[curve->pin - 1]->label;
    if (side->pins[curve->pin - 1]->is_region)
        return g_strdup(label);
    if (!part)
        return g_strdup_printf(_("Pin %u: %s"), curve->pin, label);
    return curve->part == 0 ? g_strdup_printf(_("%s, pin %u: %s"), part, curve->pin, label)
                            : g_strdup_printf(_("%s, pin %u"), part, curve->pin);
}

const char *tr_caption_notice(const tr_plot_side *side)
{
    const tr_result *result = side->plotted.result;
    if (side->error.message[0])
        return side->error.message;
    if (result && side->plotting.compare != TR_COMPARE_OVERLAY &&
        side->plotted.curves[side->plotted.curve_count - 1].series.count <= 1 &&
        side->plotting.align == TR_ALIGN_POSITION && tr_table_row_count(&side->measured->table) > 1)
        return _("The positions differ: try Line Up Starts");
    return result && result->warning_count > 0 ? result->warnings[result->warning_count - 1].text
                                               : NULL;
}
