/* The other regions' profiles are plotted as pins that follow the document, so they are compared,
 * exported and copied as a command just as pins are. */
#include "app/models/plots.h"

#include "analysis/regions.h"
#include "render/one_region.h"

#include <glib/gi18n.h>

bool tr_plots_overlay_regions(const TrPlots *plots)
{
    const tr_selection selection = tr_document_get_selection(plots->document);
    return plots->settings.all_regions && plots->quantity < TR_QUANTITY_RGB &&
           selection.shape.kind == TR_SHAPE_REGION && !selection.crosshair.shown &&
           tr_has_named_regions(tr_document_get_shared(plots->document));
}

TrMeasurement *tr_plots_region_profiles(const TrPlots *plots, tr_axis axis)
{
    return tr_measurements_find(plots->measurements, axis == TR_AXIS_ROWS
                                                         ? TR_REGION_ROW_PROFILES
                                                         : TR_REGION_COLUMN_PROFILES);
}

void tr_plots_drop_regions(tr_plot_side *side)
{
    for (uint32_t i = 0; i < TR_MAX_PINS; i++)
        tr_pinned_clear(&side->regions[i]);
}

/* With the arguments that would measure it alone. NULL for a region outside the image. */
static tr_result *profile_of(tr_result *all, const char *name)
{
    tr_error unused;
    tr_result *own = tr_result_of_region(all, name, &unused);
    if (own && !tr_arguments_parse(&own->arguments, &tr_parameter_only_roi, name, &unused))
        g_clear_pointer(&own, tr_result_unref);
    return own;
}

void tr_plots_add_regions(tr_plot_side *side, uint32_t index)
{
    tr_plots_drop_regions(side);
    if (!side->of_regions || tr_table_find(&side->of_regions->table, "roi") != 0)
        return;
    const tr_regions *all = side->of_regions->regions;
    const char *selected = tr_string(&side->measured->arguments, &tr_parameter_only_roi);
    tr_plot_options *plotting = &side->plotting;
    const uint32_t room = TR_MAX_PINS - plotting->pin_count;
    uint32_t place = 0, taken = 0;
    for (uint32_t i = 0; i < plotting->pin_count; i++)
        taken |= 1U << side->pins[i]->colour;
    while (selected && place < all->count && !g_str_equal(all->items[place].name, selected))
        place++;
    const uint32_t wanted = MIN(all->count, room + (selected && place < all->count));
    const uint32_t first = MIN(place - MIN(place, room / 2), all->count - wanted);
    for (uint32_t i = first; i < first + wanted; i++) {
        const char *name = all->items[i].name;
        tr_result *own = selected && i == place ? NULL : profile_of(side->of_regions, name);
        tr_error unused;
        if (!own || !tr_pin_fits(&side->measured->table, &own->table, plotting, &unused)) {
            tr_result_unref(own);
            continue;
        }
        /* A region keeps its colour when another is selected, unless that colour is in use. */
        uint32_t colour = i % TR_MAX_PINS;
        while (taken & 1U << colour)
            colour = (colour + 1) % TR_MAX_PINS;
        taken |= 1U << colour;
        tr_pinned *pin = &side->regions[plotting->pin_count];
        *pin = (tr_pinned){.label = tr_plots_label(name), .colour = colour, .is_region = true};
        pin->results[index] = own;
        side->pins[plotting->pin_count] = pin;
        plotting->pins[plotting->pin_count++] = (tr_pin){&own->table, pin->label};
    }
    if (wanted < all->count)
        tr_error_set(&side->error, TR_ERROR_USAGE,
                     _("%u of %u regions are shown: select another to see its neighbours"), wanted,
                     all->count);
}
