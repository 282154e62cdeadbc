#include "app/plot/plot_sources.h"

#include "analysis/rgb_profile.h"
#include "app/plot/captions.h"

#define CHANNELS 3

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

void tr_plots_follow(tr_plots *plots)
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

void tr_plots_drop_measured(tr_plots *plots)
{
    for (uint32_t i = 0; i < TR_SIDES; i++)
        set_measured(&plots->sides[i], NULL, NULL);
}
