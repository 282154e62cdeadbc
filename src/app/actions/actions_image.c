/* How the image looks, and the pixels of note in it. */
#include "app/actions/actions.h"
#include "app/dialogs/dialogs.h"
#include "app/models/findings.h"

static void stretch(TrWindow *window)
{
    tr_display_settings_stretch(window->session->display,
                                tr_preview_get_picture(window->session->preview));
}

static void next_map(TrWindow *window)
{
    TrDisplaySettings *display = window->session->display;
    g_object_set(display, "map", (tr_display_settings_get(display)->map + 1) % TR_MAP_COUNT, NULL);
}

static const char *chosen_map(TrWindow *window)
{
    return tr_colour_map_names[tr_display_settings_get(window->session->display)->map];
}

static void choose_map(TrWindow *window, const char *name)
{
    for (tr_colour_map map = 0; map < TR_MAP_COUNT; map++)
        if (g_str_equal(name, tr_colour_map_names[map]))
            g_object_set(window->session->display, "map", map, NULL);
}

/* A logarithmic ramp needs a black above zero, so an automatic contrast is taken afresh. */
static void switch_ramp(TrWindow *window)
{
    tr_model_toggle(window->session->display, "logarithmic");
    if (tr_model_get_flag(window->session->display, "automatic"))
        stretch(window);
}

static bool is_zoomed(TrWindow *window)
{
    return tr_document_get_argument(window->session->document, TR_HISTOGRAM, "range") != NULL;
}

typedef struct {
    double count; /* 0 for the usual number */
    double range[2];
} binning;

/* Bins of a whole width, if the values are whole, since others would draw a comb. */
static binning bins_between_handles(const TrSession *session)
{
    const tr_picture *picture = tr_preview_get_picture(session->preview);
    const double black = tr_display_settings_get(session->display)->black,
                 white = tr_display_settings_get(session->display)->white;
    if (!picture->image->info.whole_numbers || picture->mix.divisor != 1 || picture->mix.linear ||
        (picture->plane && !picture->plane->info.whole_numbers))
        return (binning){0, {black, white}};
    const double low = floor(black), values = ceil(white) - low + 1;
    const double width = ceil(values / 256), bins = ceil(values / width);
    return (binning){bins, {low, low + bins * width}};
}

static void toggle_zoomed(TrWindow *window)
{
    const bool zoom = !is_zoomed(window);
    const binning bins = bins_between_handles(window->session);
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set_numbers(&draft, TR_HISTOGRAM, "bins", &bins.count, zoom && bins.count > 0);
    tr_revision_set_numbers(&draft, TR_HISTOGRAM, "range", bins.range, zoom ? 2 : 0);
    tr_document_commit(window->session->document, &draft, TR_EDIT_AMEND, NULL);
}

static bool can_clip(TrWindow *window)
{
    return tr_window_has_image(window) &&
           (tr_can_clip(&tr_frame_get(window->session->frame)->image->info) ||
            tr_is_clipped(window->session));
}

static bool has_extremes(TrWindow *window)
{
    return !isnan(tr_extreme_pixel(window->session, TR_BRIGHTEST).x);
}

static void go_to_min(TrWindow *window)
{
    tr_view_go_to(window->session->view, tr_extreme_pixel(window->session, TR_DARKEST));
}

static void go_to_max(TrWindow *window)
{
    tr_view_go_to(window->session->view, tr_extreme_pixel(window->session, TR_BRIGHTEST));
}

static void pick_brightest(TrWindow *window)
{
    tr_spot_pick_brightest(window->session);
}

static bool has_spot(TrWindow *window)
{
    return tr_session_find(window->session, "spot") != NULL;
}

static void clear_spot(TrWindow *window)
{
    tr_spot_clear(window->session);
}

static const tr_action actions[] = {
    {"auto-contrast", N_("Automatic Contrast"), "a", .activate = stretch,
     TR_FLAG(display, "automatic"), .is_enabled = tr_window_has_image},
    {"next-colour-map", N_("Next Colour Map"), "i", .activate = next_map,
     .is_enabled = tr_window_has_image},
    {"colour-map", N_("Choose a Colour Map, by Its Name"), .choose = choose_map,
     .chosen = chosen_map},
    {"log-histogram", N_("Logarithmic Histogram"), "<Shift>h", TR_FLAG(display, "log-histogram")},
    {"log-display", N_("Logarithmic Display"), "<Shift>i", TR_MENU_MAIN, .activate = switch_ramp,
     TR_FLAG(display, "logarithmic"), .is_enabled = tr_window_has_image},
    {"contours", N_("Contours"), "<Alt>i", TR_MENU_MAIN, TR_FLAG(display, "contours"),
     .is_enabled = tr_window_has_image},
    {"header", N_("File Header"), "<Alt>h", TR_MENU_MAIN, .activate = tr_header_dialog_show,
     .is_enabled = tr_window_has_image},
    {"zoom-histogram", N_("Histogram Between the Handles"), "<Shift>a", .activate = toggle_zoomed,
     .is_on = is_zoomed, .is_enabled = tr_window_has_image},
    {"show-clipping", N_("Show Clipped Pixels"), "k", TR_MENU_MAIN,
     TR_FLAG(display, "mark-clipped"), .is_enabled = can_clip},
    {"go-to-min", N_("Go to the Darkest Pixel"), "bracketleft", .activate = go_to_min,
     .is_enabled = has_extremes},
    {"go-to-max", N_("Go to the Brightest Pixel"), "bracketright", .activate = go_to_max,
     .is_enabled = has_extremes},
    {"brightest-spot", N_("Measure the Brightest Spot"), "<Shift>o", .activate = pick_brightest,
     .is_enabled = has_extremes},
    {"clear-spot", N_("Cancel or Remove the Spot"), "Escape", .activate = clear_spot,
     .is_enabled = has_spot},
};

const tr_action_group tr_actions_image = {N_("Image"), actions, .count = TR_COUNT(actions)};
