#include "app/plot/plots.h"

#include "app/plot/captions.h"

#define VIEW_KEY "tr-plots"
#define CHANNELS 3
#define LEAST_POSITIONS 2.0

static uint32_t side_of(tr_axis axis)
{
    return axis == TR_AXIS_ROWS;
}

static void announce(tr_plots *plots)
{
    g_signal_emit_by_name(plots->view, "changed::plots");
}

bool tr_plots_offer(const tr_plots *plots, tr_quantity quantity)
{
    const TrSession *session = plots->view->session;
    const tr_image *image = session->document.image;
    switch (quantity) {
    case TR_QUANTITY_SUM:
        return session->request.shape.kind != TR_SHAPE_LINE;
    case TR_QUANTITY_RGB:
        return image && image->info.channels >= CHANNELS;
    case TR_QUANTITY_NORMAL:
        return image && session->request.shape.kind == TR_SHAPE_REGION && !session->crosshair.shown;
    default:
        return true;
    }
}

tr_quantity tr_plots_quantity(const tr_plots *plots)
{
    const tr_quantity instead = plots->settings.instead;
    if (instead != TR_QUANTITY_MEAN && tr_plots_offer(plots, instead))
        return instead;
    return plots->view->plot_sums && tr_plots_offer(plots, TR_QUANTITY_SUM) ? TR_QUANTITY_SUM
                                                                            : TR_QUANTITY_MEAN;
}

tr_shape_kind tr_plots_shape(const tr_plots *plots)
{
    const tr_result *measured = plots->sides[0].measured;
    return (measured ? &measured->request : &plots->view->session->request)->shape.kind;
}

bool tr_plots_are_stale(const tr_plots *plots)
{
    const tr_measurement *all = plots->view->session->measurements;
    bool stale = all[TR_MEASURE_PROFILE].stale || all[TR_MEASURE_CROSS_COLUMN].stale;
    for (uint32_t measure = TR_MEASURE_RED; measure <= TR_MEASURE_NORMAL_ROWS; measure++)
        stale = stale || all[measure].stale;
    return stale;
}

/* Takes over the reference to `measured`. */
static void set_measured(tr_plot_side *side, tr_result *measured, tr_result *newest_source)
{
    tr_result_ref(newest_source);
    tr_result_unref(side->newest_source);
    tr_result_unref(side->measured);
    side->measured = measured;
    side->newest_source = newest_source;
    side->up_to_date = false;
}

/* Only fresh answers are sure to be of the same pixels, so until all are, the old curves stay. */
static void gather_channels(tr_plots *plots, tr_plot_side *side, tr_result *profile, bool rows)
{
    tr_result *channels[CHANNELS];
    bool whole = profile != NULL;
    if (tr_plots_are_stale(plots)) {
        if (!profile || !side->measured || side->measured->image_id != profile->image_id)
            set_measured(side, NULL, NULL);
        return;
    }
    const TrSession *session = plots->view->session;
    const bool cross = rows && session->crosshair.shown;
    for (uint32_t i = 0; i < CHANNELS; i++) {
        tr_result *result =
            session->measurements[(cross ? TR_MEASURE_CROSS_RED : TR_MEASURE_RED) + i].result;
        channels[i] = result && rows && !cross ? result->companion : result;
        whole = whole && channels[i];
    }
    tr_error unused;
    if (!whole)
        set_measured(side, NULL, NULL);
    else if (side->newest_source != channels[CHANNELS - 1])
        set_measured(side, tr_result_with_channels(profile, channels, &unused),
                     channels[CHANNELS - 1]);
}

static void gather(tr_plots *plots, uint32_t index)
{
    const TrSession *session = plots->view->session;
    tr_plot_side *side = &plots->sides[index];
    tr_result *result = plots->quantity == TR_QUANTITY_NORMAL
                            ? session->measurements[TR_MEASURE_NORMAL_COLUMNS + index].result
                            : tr_session_profile(session, index ? TR_AXIS_ROWS : TR_AXIS_COLUMNS);
    /* The last answer may still be that of a line, which has no sums. */
    if (result && plots->quantity == TR_QUANTITY_SUM && tr_table_find(&result->table, "sum") < 0)
        result = NULL;
    if (plots->quantity == TR_QUANTITY_RGB)
        gather_channels(plots, side, result, index);
    else if (result != side->measured)
        set_measured(side, tr_result_ref(result), NULL);
}

static bool is_needed(const tr_plots *plots, tr_measure measure)
{
    if (measure >= TR_MEASURE_NORMAL_COLUMNS)
        return plots->quantity == TR_QUANTITY_NORMAL;
    return plots->quantity == TR_QUANTITY_RGB &&
           (measure < TR_MEASURE_CROSS_RED || plots->view->session->crosshair.shown);
}

static void follow_quantity(tr_plots *plots)
{
    const tr_quantity quantity = tr_plots_quantity(plots);
    for (uint32_t i = 0; i < TR_SIDES && quantity != plots->quantity; i++) {
        set_measured(&plots->sides[i], NULL, NULL);
        plots->sides[i].locked = false;
    }
    plots->quantity = quantity;
    for (uint32_t measure = TR_MEASURE_RED; measure <= TR_MEASURE_NORMAL_ROWS; measure++)
        tr_session_want(plots->view->session, measure, is_needed(plots, measure));
}

static void follow(tr_plots *plots)
{
    const TrSession *session = plots->view->session;
    const tr_shape_kind shape = tr_plots_shape(plots);
    follow_quantity(plots);
    for (uint32_t i = 0; i < TR_SIDES; i++)
        gather(plots, i);
    if (shape != tr_plots_shape(plots))
        plots->sides[0].zoomed = false;
    const tr_result *measured = plots->sides[0].measured;
    g_free(plots->label);
    plots->label =
        measured && session->document.image ? tr_caption_source(session, &measured->request) : NULL;
}

static void choose_pins(const tr_plots *plots, uint32_t index, tr_plot_side *side)
{
    tr_recipe *recipe = &side->recipe;
    for (uint32_t i = 0; i < plots->pin_count; i++) {
        const tr_pinned *pin = &plots->pins[i];
        const tr_result *result = pin->results[index];
        tr_error why;
        if (result && tr_pin_fits(&side->measured->table, &result->table, recipe, &why)) {
            side->pins[recipe->pin_count] = pin;
            recipe->pins[recipe->pin_count++] = (tr_pin){&result->table, pin->label};
        } else if (result) {
            tr_error_set(&side->error, why.kind, "%s",
                         _("Pins of another kind or unit are left out"));
        }
    }
    if (recipe->pin_count == 0)
        recipe->compare = TR_COMPARE_OVERLAY;
}

const tr_plot_side *tr_plots_side(tr_plots *plots, tr_axis axis)
{
    tr_plot_side *side = &plots->sides[side_of(axis)];
    if (side->up_to_date)
        return side;
    const tr_compare compared = side->recipe.compare;
    const tr_plot_settings *settings = &plots->settings;
    side->up_to_date = true;
    side->error = (tr_error){0};
    tr_plotted_clear(&side->plotted);
    side->recipe = (tr_recipe){.quantity = plots->quantity,
                               .normalise = settings->normalise,
                               .compare = side->measured ? settings->compare : compared,
                               .align = settings->align};
    if (!side->measured)
        return side;
    choose_pins(plots, side_of(axis), side);
    side->locked = side->locked && side->recipe.compare == compared;
    tr_plotted_make(side->measured, &side->recipe, &side->plotted, &side->error);
    return side;
}

static void replot(tr_plots *plots)
{
    for (uint32_t i = 0; i < TR_SIDES; i++)
        plots->sides[i].up_to_date = false;
    announce(plots);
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

static tr_range all_positions(const tr_plot_side *side)
{
    const tr_extent ends =
        side->plotted.result ? tr_plotted_positions(&side->plotted) : (tr_extent){0, 1};
    return (tr_range){.from = ends.low, .to = fmax(ends.high, ends.low + 1)};
}

tr_range tr_plots_positions(tr_plots *plots, tr_axis axis)
{
    const tr_viewport *viewport = &plots->view->viewport;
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

tr_range tr_plots_values(tr_plots *plots, tr_axis axis)
{
    const tr_plot_side *side = tr_plots_side(plots, axis);
    return side->locked ? side->values
                        : tr_plotted_value_range(&side->plotted, tr_plots_positions(plots, axis),
                                                 plots->settings.logarithmic);
}

void tr_plots_lock(tr_plots *plots, tr_axis axis, const tr_range *values)
{
    tr_plot_side *side = &plots->sides[side_of(axis)];
    side->locked = values != NULL;
    if (values)
        side->values = *values;
    announce(plots);
}

void tr_plots_zoom(tr_plots *plots, const tr_range *positions)
{
    tr_plot_side *side = &plots->sides[0];
    const tr_range all = all_positions(side);
    side->zoomed = positions && positions->to - positions->from < all.to - all.from;
    if (positions)
        side->positions = *positions;
    announce(plots);
}

static void free_plots(gpointer data)
{
    tr_plots *plots = data;
    for (uint32_t i = 0; i < plots->pin_count; i++)
        clear_pin(&plots->pins[i]);
    for (uint32_t i = 0; i < TR_SIDES; i++) {
        set_measured(&plots->sides[i], NULL, NULL);
        tr_plotted_clear(&plots->sides[i].plotted);
    }
    g_free(plots->label);
    g_free(plots);
}

static void follow_view(TrView *view)
{
    follow(tr_plots_of(view));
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
    follow(plots);
    return plots;
}
