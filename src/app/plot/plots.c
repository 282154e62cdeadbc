#include "app/plot/plots.h"

#include "app/plot/plot_sources.h"

#include <glib/gi18n.h>

#define VIEW_KEY "tr-plots"

static void choose_pins(const tr_plots *plots, uint32_t index, tr_plot_side *side)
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
    if (plotting->pin_count == 0)
        plotting->compare = TR_COMPARE_OVERLAY;
}

const tr_plot_side *tr_plots_side(tr_plots *plots, tr_axis axis)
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

static void replot(tr_plots *plots)
{
    for (uint32_t i = 0; i < TR_SIDES; i++)
        plots->sides[i].up_to_date = false;
    g_signal_emit_by_name(plots->view, "changed::plots");
}

void tr_plots_set(tr_plots *plots, tr_plot_settings settings)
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

static uint32_t free_colour(const tr_plots *plots)
{
    uint32_t taken = 0;
    for (uint32_t i = 0; i < plots->pin_count; i++)
        taken |= 1U << plots->pins[i].colour;
    return (uint32_t)g_bit_nth_lsf(~taken, -1);
}

void tr_plots_pin(tr_plots *plots)
{
    const tr_document *document = &plots->view->session->document;
    if (plots->pin_count == TR_MAX_PINS || !plots->label)
        return;
    const tr_pinned pin = {
        .label = g_strdup(plots->label),
        .document = {.path = g_strdup(document->path),
                     .options = document->options,
                     .frame = document->frame,
                     .frame_count = document->frame_count,
                     .stamp = document->stamp},
        .results = {tr_result_ref(plots->sides[0].measured),
                    tr_result_ref(plots->sides[1].measured)},
        .colour = free_colour(plots),
    };
    plots->pins[plots->pin_count++] = pin;
    replot(plots);
}

static void clear_pin(tr_pinned *pin)
{
    g_free(pin->label);
    g_free(pin->document.path);
    for (uint32_t i = 0; i < TR_SIDES; i++)
        tr_result_unref(pin->results[i]);
}

void tr_plots_unpin(tr_plots *plots, uint32_t first, uint32_t count)
{
    g_return_if_fail(first + count <= plots->pin_count);
    for (uint32_t i = first; i < first + count; i++)
        clear_pin(&plots->pins[i]);
    plots->pin_count -= count;
    memmove(plots->pins + first, plots->pins + first + count,
            (plots->pin_count - first) * sizeof *plots->pins);
    if (plots->pin_count == 0)
        plots->settings.compare = TR_COMPARE_OVERLAY;
    replot(plots);
}

static void free_plots(gpointer data)
{
    tr_plots *plots = data;
    for (uint32_t i = 0; i < plots->pin_count; i++)
        clear_pin(&plots->pins[i]);
    tr_plots_drop_measured(plots);
    for (uint32_t i = 0; i < TR_SIDES; i++)
        tr_plotted_clear(&plots->sides[i].plotted);
    g_free(plots->label);
    g_free(plots);
}

static void follow_view(TrView *view)
{
    tr_plots_follow(tr_plots_of(view));
}

tr_plots *tr_plots_of(TrView *view)
{
    tr_plots *plots = g_object_get_data(G_OBJECT(view), VIEW_KEY);
    if (plots)
        return plots;
    plots = g_new0(tr_plots, 1);
    plots->view = view;
    g_object_set_data_full(G_OBJECT(view), VIEW_KEY, plots, free_plots);
    /* Unlike tr_watch()'s, these handlers run first, so whoever watches sees the new curves. */
    g_signal_connect_object(view->session, "changed", G_CALLBACK(follow_view), view,
                            G_CONNECT_SWAPPED);
    g_signal_connect(view, "changed::plots", G_CALLBACK(follow_view), NULL);
    tr_plots_follow(plots);
    return plots;
}
