#include "app/models/plots.h"

#include "analysis/reading.h"
#include "analysis/regions.h"

bool tr_plots_offer(const TrPlots *plots, tr_quantity quantity)
{
    const tr_selection selection = tr_document_get_selection(plots->document);
    const tr_image *image = tr_frame_get(plots->frame)->image;
    switch (quantity) {
    case TR_QUANTITY_SUM:
        return selection.shape.kind != TR_SHAPE_LINE;
    case TR_QUANTITY_RGB:
        return image && image->info.channels >= 3;
    case TR_QUANTITY_NORMAL:
        return image && selection.shape.kind == TR_SHAPE_REGION && !selection.crosshair.shown;
    default:
        return true;
    }
}

tr_quantity tr_plots_quantity(const TrPlots *plots)
{
    const tr_quantity instead = plots->settings.instead;
    if (instead != TR_QUANTITY_MEAN && tr_plots_offer(plots, instead))
        return instead;
    return plots->settings.sums && tr_plots_offer(plots, TR_QUANTITY_SUM) ? TR_QUANTITY_SUM
                                                                          : TR_QUANTITY_MEAN;
}

tr_shape_kind tr_plots_shape(const TrPlots *plots)
{
    const tr_result *measured = plots->sides[0].measured;
    return measured ? tr_shape_of(&measured->arguments).kind
                    : tr_document_get_selection(plots->document).shape.kind;
}

static const char *source_of(const TrPlots *plots, tr_axis axis)
{
    if (plots->quantity == TR_QUANTITY_NORMAL)
        return axis == TR_AXIS_ROWS ? TR_NORMAL_ROWS : TR_NORMAL_COLUMNS;
    const tr_analysis *question = tr_measurements_get_question(plots->measurements);
    return axis == TR_AXIS_ROWS && tr_analysis_find(question, TR_ROW_PROFILE) ? TR_ROW_PROFILE
                                                                              : TR_PROFILE;
}

const tr_measurement *tr_plots_measurement(const TrPlots *plots, tr_axis axis)
{
    return tr_analysis_find(tr_measurements_get_question(plots->measurements),
                            source_of(plots, axis));
}

static TrMeasurement *answer_of(const TrPlots *plots, tr_axis axis)
{
    return tr_measurements_find(plots->measurements, source_of(plots, axis));
}

bool tr_plots_are_stale(const TrPlots *plots)
{
    return tr_measurement_is_stale(answer_of(plots, TR_AXIS_COLUMNS)) ||
           tr_measurement_is_stale(answer_of(plots, TR_AXIS_ROWS)) ||
           tr_measurement_is_stale(tr_plots_region_profiles(plots, TR_AXIS_COLUMNS)) ||
           tr_measurement_is_stale(tr_plots_region_profiles(plots, TR_AXIS_ROWS));
}

static void gather(TrPlots *plots, tr_axis axis)
{
    /* The last answer may be that of a line, which has no sums, or of the luma alone. */
    static const char *const needed[] = {"mean", "sum", "red", "nx"};
    tr_plot_side *side = &plots->sides[tr_plots_side_index(axis)];
    tr_result *result = plots->quantity == TR_QUANTITY_NORMAL
                            ? tr_measurement_get_selected(answer_of(plots, axis))
                            : tr_measurements_get_profile(plots->measurements, axis);
    if (result && tr_table_find(&result->table, needed[plots->quantity]) < 0)
        result = NULL;
    tr_result *of_regions = tr_measurement_get_result(tr_plots_region_profiles(plots, axis));
    if (result == side->measured && of_regions == side->of_regions)
        return;
    tr_result_unref(side->of_regions);
    side->of_regions = tr_result_ref(of_regions);
    tr_result_unref(side->measured);
    side->measured = tr_result_ref(result);
    side->up_to_date = false;
}

/* A file's name may hold anything, which neither XML nor one line of a legend can. */
static void append_name(GString *text, const char *name)
{
    for (; *name; name = g_utf8_next_char(name)) {
        const gunichar character = g_utf8_get_char(name);
        const bool shows = !g_unichar_iscntrl(character) && (character & 0xfffe) != 0xfffe &&
                           character != 0x2028 && character != 0x2029;
        g_string_append_unichar(text, shows ? character : 0xfffd);
    }
}

char *tr_plots_label(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *text = g_string_new("");
    append_name(text, valid);
    return g_string_free(text, FALSE);
}

static void append_place(GString *text, const tr_result *result, const tr_image *image)
{
    const tr_shape shape = tr_shape_of(&result->arguments);
    const tr_rect box = result->box;
    const char *region = tr_string(&result->arguments, &tr_parameter_only_roi);
    if (shape.kind == TR_SHAPE_LINE)
        g_string_append_printf(text, _(" · (%.6g, %.6g) to (%.6g, %.6g)"), shape.from.x,
                               shape.from.y, shape.to.x, shape.to.y);
    else if (shape.kind == TR_SHAPE_RADIAL)
        g_string_append_printf(text, _(" · about (%.6g, %.6g)"), shape.from.x, shape.from.y);
    if (region) {
        g_autofree char *valid = tr_plots_label(region);
        g_string_append_printf(text, " · %s", valid);
    } else if (!tr_rect_equal(box, tr_image_bounds(image))) {
        g_string_append_printf(text, _(" · %u×%u at %d, %d"), box.width, box.height, box.x, box.y);
    }
}

/* Where a curve comes from: its file, frame, shape and channel. */
static char *label_of(const TrPlots *plots, const tr_result *result)
{
    const tr_decoded *frame = tr_frame_get(plots->frame);
    const tr_crosshair crosshair = tr_document_get_selection(plots->document).crosshair;
    const tr_channel channel = tr_values_of(&result->arguments).channel;
    GString *text = g_string_new("");
    append_name(text, frame->name);
    if (frame->frame_count > 1)
        g_string_append_printf(text, _(" · frame %u"), frame->frame);
    if (crosshair.shown)
        g_string_append_printf(text, _(" · through %d, %d"), crosshair.x, crosshair.y);
    else
        append_place(text, result, frame->image);
    if (channel != TR_CHANNEL_LUMA)
        g_string_append_printf(text, " · %s", tr_channel_names[channel]);
    if (tr_is_corrected(&result->arguments))
        g_string_append(text, _(" · corrected"));
    return g_string_free(text, FALSE);
}

void tr_plots_gather(TrPlots *plots)
{
    const tr_shape_kind shape = tr_plots_shape(plots);
    const tr_quantity quantity = tr_plots_quantity(plots);
    for (uint32_t i = 0; i < TR_SIDES && quantity != plots->quantity; i++)
        plots->sides[i].up_to_date = plots->sides[i].locked = false;
    plots->quantity = quantity;
    tr_measurements_want(plots->measurements, TR_WANT_CHANNELS, quantity == TR_QUANTITY_RGB);
    tr_measurements_want(plots->measurements, TR_WANT_NORMAL_CURVES,
                         quantity == TR_QUANTITY_NORMAL);
    tr_measurements_want(plots->measurements, TR_WANT_REGION_PROFILES,
                         tr_plots_overlay_regions(plots));
    gather(plots, TR_AXIS_COLUMNS);
    gather(plots, TR_AXIS_ROWS);
    if (shape != tr_plots_shape(plots))
        plots->sides[0].zoomed = false;
    const tr_result *measured = plots->sides[0].measured;
    tr_take_string(&plots->label, measured ? label_of(plots, measured) : NULL);
}
