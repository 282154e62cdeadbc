/* What the plots show, and how. Their menu is in the corner between them. */
#include "app/actions/actions.h"
#include "app/dialogs/dialogs.h"
#include "base/number.h"

static TrPlots *plots_of(TrWindow *window)
{
    return window->session->plots;
}

/* A toggle for a setting: whether it has its `on` value, and the switch between that and `off`. */
#define TOGGLE(name, field, on, off)                                                               \
    static bool is_##name(TrWindow *window)                                                        \
    {                                                                                              \
        return plots_of(window)->settings.field == (on);                                           \
    }                                                                                              \
    static void toggle_##name(TrWindow *window)                                                    \
    {                                                                                              \
        tr_plot_settings settings = plots_of(window)->settings;                                    \
        settings.field = is_##name(window) ? (off) : (on);                                         \
        tr_plots_set(plots_of(window), settings);                                                  \
    }

TOGGLE(rgb, instead, TR_QUANTITY_RGB, TR_QUANTITY_MEAN)
TOGGLE(normal, instead, TR_QUANTITY_NORMAL, TR_QUANTITY_MEAN)
TOGGLE(overlaid, all_regions, true, false)
TOGGLE(normalised, normalise, true, false)
TOGGLE(from_start, align, TR_ALIGN_START, TR_ALIGN_POSITION)
TOGGLE(logarithmic, logarithmic, true, false)
TOGGLE(physical, in_pixels, false, true)
TOGGLE(table, as_table, true, false)

static void plot_profile(TrWindow *window, bool sums)
{
    tr_plot_settings settings = plots_of(window)->settings;
    settings.instead = TR_QUANTITY_MEAN;
    settings.sums = sums;
    tr_plots_set(plots_of(window), settings);
}

static void plot_means(TrWindow *window)
{
    plot_profile(window, false);
}

static void plot_sums(TrWindow *window)
{
    plot_profile(window, true);
}

static bool plots_means(TrWindow *window)
{
    return tr_plots_quantity(plots_of(window)) == TR_QUANTITY_MEAN;
}

static bool plots_sums(TrWindow *window)
{
    return tr_plots_quantity(plots_of(window)) == TR_QUANTITY_SUM;
}

static bool has_sums(TrWindow *window)
{
    return tr_plots_offer(plots_of(window), TR_QUANTITY_SUM);
}

static bool has_rgb(TrWindow *window)
{
    return tr_plots_offer(plots_of(window), TR_QUANTITY_RGB);
}

static bool has_normal(TrWindow *window)
{
    return tr_plots_offer(plots_of(window), TR_QUANTITY_NORMAL);
}

static bool has_scale(TrWindow *window)
{
    const tr_scale *scale = &window->session->scale;
    return tr_window_has_image(window) &&
           (tr_scale_is_set(scale) || scale->axes[0].step != 0 || scale->axes[1].step != 0);
}

static bool has_spread(TrWindow *window)
{
    return tr_document_get_number(window->session->document, TR_PROFILE, "spread", 0) != 0;
}

/* The band lies around the mean, so asking for it brings the mean back. */
static void toggle_spread(TrWindow *window)
{
    tr_document_set(window->session->document, TR_PROFILE, "spread",
                    has_spread(window) ? NULL : "true", NULL);
    if (has_spread(window))
        plot_means(window);
}

static bool has_curve(TrWindow *window)
{
    return plots_of(window)->label != NULL;
}

static bool has_pins(TrWindow *window)
{
    return plots_of(window)->pin_count > 0;
}

static bool has_others(TrWindow *window)
{
    return has_pins(window) || tr_plots_overlay_regions(plots_of(window));
}

static void pin(TrWindow *window)
{
    TrPlots *plots = plots_of(window);
    if (plots->pin_count == TR_MAX_PINS) {
        tr_messages_toast(window->session->messages, _("At most %d curves can be pinned"),
                          TR_MAX_PINS);
        return;
    }
    tr_plots_pin(plots);
}

static void unpin(TrWindow *window, const char *number)
{
    int64_t index;
    if (tr_parse_integer(number, 1, plots_of(window)->pin_count, &index))
        tr_plots_unpin(plots_of(window), (uint32_t)index - 1, 1);
}

static void clear_pins(TrWindow *window)
{
    tr_plots_unpin(plots_of(window), 0, plots_of(window)->pin_count);
}

static const char *comparison(TrWindow *window)
{
    return tr_compare_names[plots_of(window)->settings.compare];
}

static void compare(TrWindow *window, const char *name)
{
    tr_plot_settings settings = plots_of(window)->settings;
    for (uint32_t i = 0; tr_compare_names[i]; i++)
        if (g_str_equal(name, tr_compare_names[i]))
            settings.compare = i;
    tr_plots_set(plots_of(window), settings);
}

static void compare_next(TrWindow *window)
{
    const char *next = tr_compare_names[plots_of(window)->settings.compare + 1];
    compare(window, next ? next : tr_compare_names[0]);
}

static bool is_locked(TrWindow *window)
{
    return plots_of(window)->sides[0].locked || plots_of(window)->sides[1].locked;
}

static void toggle_lock(TrWindow *window)
{
    const bool lock = !is_locked(window);
    for (tr_axis axis = TR_AXIS_COLUMNS; axis <= TR_AXIS_ROWS; axis++) {
        const tr_range values = tr_plots_values(plots_of(window), axis);
        const bool plotted = tr_plots_side(plots_of(window), axis)->plotted.result != NULL;
        tr_plots_lock(plots_of(window), axis, lock && plotted ? &values : NULL);
    }
}

static const char *table_axis(TrWindow *window)
{
    return plots_of(window)->settings.table_axis == TR_AXIS_ROWS ? "rows" : "columns";
}

static void choose_table_axis(TrWindow *window, const char *name)
{
    tr_plot_settings settings = plots_of(window)->settings;
    settings.table_axis = g_str_equal(name, "rows") ? TR_AXIS_ROWS : TR_AXIS_COLUMNS;
    tr_plots_set(plots_of(window), settings);
}

static const tr_action actions[] = {
    {"plot-means", N_("Plot Means"), "m", .activate = plot_means, .is_on = plots_means},
    {"plot-sums", N_("Plot Sums"), "s", .activate = plot_sums, .is_on = plots_sums,
     .is_enabled = has_sums},
    {"spread", N_("Spread"), "b", .activate = toggle_spread, .is_on = has_spread,
     .is_enabled = tr_window_has_image},
    {"plot-rgb", N_("Plot Red, Green and Blue"), "<Shift>c", .activate = toggle_rgb,
     .is_on = is_rgb, .is_enabled = has_rgb},
    {"plot-normal", N_("Plot the Average Normal"), "<Shift>n", .activate = toggle_normal,
     .is_on = is_normal, .is_enabled = has_normal},
    {"pin", N_("Pin the Curve"), "p", .activate = pin, .is_enabled = has_curve},
    {"clear-pins", N_("Remove All Pins"), "<Shift>p", .activate = clear_pins,
     .is_enabled = has_pins},
    {"next-comparison", N_("Overlay, Difference or Ratio"), "v", .activate = compare_next,
     .is_enabled = has_others},
    {"overlay-regions", N_("Overlay the Regions' Profiles"), "<Alt>r", .activate = toggle_overlaid,
     .is_on = is_overlaid, .is_enabled = tr_window_has_image},
    {"normalise", N_("Normalise to Peak"), "<Shift>v", .activate = toggle_normalised,
     .is_on = is_normalised, .is_enabled = tr_window_has_image},
    {"log-scale", N_("Log Scale"), "y", .activate = toggle_logarithmic, .is_on = is_logarithmic,
     .is_enabled = tr_window_has_image},
    {"lock-range", N_("Lock Range"), "<Shift>y", .activate = toggle_lock, .is_on = is_locked,
     .is_enabled = has_curve},
    {"set-range", N_("Set Range"), "<Alt>y", .activate = tr_range_dialog_show,
     .is_enabled = has_curve},
    {"physical-units", N_("Physical Units"), "<Shift>u", .activate = toggle_physical,
     .is_on = is_physical, .is_enabled = has_scale},
    {"table", N_("Table"), "t", .activate = toggle_table, .is_on = is_table,
     .is_enabled = tr_window_has_image},
    {"align-starts", N_("Line Up Starts"), "<Alt>v", .activate = toggle_from_start,
     .is_on = is_from_start, .is_enabled = has_others},
    {"compare", N_("Compare by overlay, difference or ratio"), .choose = compare,
     .chosen = comparison, .is_enabled = has_others},
    {"unpin", N_("Remove a Pin, by Its Number"), .choose = unpin},
    {"table-axis", N_("Show the Table of columns or rows"), .choose = choose_table_axis,
     .chosen = table_axis},
};

const tr_action_group tr_actions_plot = {N_("Plots"), actions, .count = TR_COUNT(actions)};
