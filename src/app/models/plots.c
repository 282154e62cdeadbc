#include "app/models/plots.h"

#include "analysis/regions.h"
#include "render/one_region.h"

#include <glib/gi18n.h>

static void choose_pins(const TrPlots *plots, uint32_t index, tr_plot_side *side)
{
    tr_plot_options *plotting = &side->plotting;
    for (uint32_t i = 0; i < plots->pin_count; i++) {
        const tr_pinned *pin = &plots->pins[i];
        const tr_result *result = pin->results[index];
        tr_error why;
        if (result && tr_pin_fits(&side->measured->table, &result->table, plotting, &why)) {
            side->pins[plotting->pin_count] = pin;
            plotting->pins[plotting->pin_count++] = (tr_pin){&result->table, pin->label};
        } else if (result) {
            tr_error_set(&side->error, why.kind, "%s",
                         _("Pins of another kind or unit are left out"));
        }
    }
    tr_plots_add_regions(side, index);
    if (plotting->pin_count == 0)
        plotting->compare = TR_COMPARE_OVERLAY;
}

const tr_plot_side *tr_plots_side(TrPlots *plots, tr_axis axis)
{
    tr_plot_side *side = &plots->sides[tr_plots_side_index(axis)];
    if (side->up_to_date)
        return side;
    const tr_compare compared = side->plotting.compare;
    const tr_plot_settings *settings = &plots->settings;
    side->up_to_date = true;
    side->error = (tr_error){0};
    tr_plotted_clear(&side->plotted);
    side->plotting = (tr_plot_options){.quantity = plots->quantity,
                                       .normalise = settings->normalise,
                                       .compare = side->measured ? settings->compare : compared,
                                       .align = settings->align};
    if (!side->measured)
        return side;
    choose_pins(plots, tr_plots_side_index(axis), side);
    side->locked = side->locked && side->plotting.compare == compared;
    tr_plotted_make(side->measured, &side->plotting, &side->plotted, &side->error);
    return side;
}

static void follow(TrPlots *plots)
{
    tr_plots_gather(plots);
    tr_model_changed(plots, NULL);
}

static void replot(TrPlots *plots)
{
    for (uint32_t i = 0; i < TR_SIDES; i++)
        plots->sides[i].up_to_date = false;
    tr_plots_gather(plots);
    tr_model_changed(plots, "settings");
}

void tr_plots_set(TrPlots *plots, tr_plot_settings settings)
{
    for (uint32_t i = 0; i < TR_SIDES; i++) {
        tr_plot_side *side = &plots->sides[i];
        side->locked = side->locked && settings.normalise == plots->settings.normalise &&
                       (!settings.logarithmic || side->values.from > 0);
        side->values.logarithmic = settings.logarithmic;
    }
    plots->settings = settings;
    replot(plots);
}

static uint32_t free_colour(const TrPlots *plots)
{
    uint32_t taken = 0;
    for (uint32_t i = 0; i < plots->pin_count; i++)
        taken |= 1U << plots->pins[i].colour;
    return (uint32_t)g_bit_nth_lsf(~taken, -1);
}

void tr_plots_pin(TrPlots *plots)
{
    const tr_decoded *decoded = tr_frame_get(plots->frame);
    if (plots->pin_count == TR_MAX_PINS || !plots->label)
        return;
    const tr_pinned pin = {
        .label = g_strdup(plots->label),
        .decoded = {.path = g_strdup(decoded->path),
                    .options = decoded->options,
                    .frame = decoded->frame,
                    .frame_count = decoded->frame_count,
                    .format = decoded->format,
                    .stamp = decoded->stamp},
        .results = {tr_result_ref(plots->sides[0].measured),
                    tr_result_ref(plots->sides[1].measured)},
        .colour = free_colour(plots),
    };
    plots->pins[plots->pin_count++] = pin;
    replot(plots);
}

void tr_pinned_clear(tr_pinned *pin)
{
    g_free(pin->label);
    g_free(pin->decoded.path);
    for (uint32_t i = 0; i < TR_SIDES; i++)
        tr_result_unref(pin->results[i]);
    *pin = (tr_pinned){0};
}

void tr_plots_unpin(TrPlots *plots, uint32_t first, uint32_t count)
{
    g_return_if_fail(first + count <= plots->pin_count);
    for (uint32_t i = first; i < first + count; i++)
        tr_pinned_clear(&plots->pins[i]);
    plots->pin_count -= count;
    memmove(plots->pins + first, plots->pins + first + count,
            (plots->pin_count - first) * sizeof *plots->pins);
    if (plots->pin_count == 0)
        plots->settings.compare = TR_COMPARE_OVERLAY;
    replot(plots);
}

tr_result *tr_plotted_table(tr_result *measured, const tr_plot_options *plotting, tr_error *error)
{
    tr_result *rows = tr_result_of_region(
        measured, tr_string(&measured->arguments, &tr_parameter_only_roi), error);
    tr_plotted plotted = {0};
    tr_result *table = rows && tr_plotted_make(rows, plotting, &plotted, error)
                           ? tr_result_with_region_column(plotted.result, error)
                           : NULL;
    tr_plotted_clear(&plotted);
    tr_result_unref(rows);
    return table;
}

TrPlots *tr_plots_new(TrDocument *document, TrFrame *frame, TrMeasurements *measurements,
                      TrView *view)
{
    TrPlots *self = g_object_new(tr_plots_get_type(), NULL);
    self->document = document;
    self->frame = frame;
    self->measurements = measurements;
    self->view = view;
    tr_model_follow(self, measurements, "changed", follow);
    return self;
}

static void clear(GObject *object)
{
    TrPlots *self = TR_PLOTS(object);
    for (uint32_t i = 0; i < self->pin_count; i++)
        tr_pinned_clear(&self->pins[i]);
    for (uint32_t i = 0; i < TR_SIDES; i++) {
        tr_result_unref(self->sides[i].measured);
        tr_result_unref(self->sides[i].of_regions);
        tr_plots_drop_regions(&self->sides[i]);
        tr_plotted_clear(&self->sides[i].plotted);
    }
    g_free(self->label);
}

TR_DEFINE_MODEL(
    TrPlots, tr_plots, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"label", G_TYPE_STRING, offsetof(TrPlots, label), TR_READ_ONLY},
                  {"pin-count", G_TYPE_UINT, offsetof(TrPlots, pin_count), TR_READ_ONLY}))
