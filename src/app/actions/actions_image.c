/* How the image looks, and the pixels of note in it. */
#include "app/actions/actions.h"
#include "app/state/findings.h"

static void stretch(TrWindow *window)
{
    tr_look_stretch(window->view->look);
}

static bool is_automatic(TrWindow *window)
{
    return window->view->look->automatic;
}

static void next_map(TrWindow *window)
{
    TrLook *look = window->view->look;
    tr_look_set_map(look, (look->display.map + 1) % TR_MAP_COUNT);
}

static const char *chosen_map(TrWindow *window)
{
    return tr_colour_map_names[window->view->look->display.map];
}

static void choose_map(TrWindow *window, const char *name)
{
    for (tr_colour_map map = 0; map < TR_MAP_COUNT; map++)
        if (g_str_equal(name, tr_colour_map_names[map]))
            tr_look_set_map(window->view->look, map);
}

static bool is_logarithmic(TrWindow *window)
{
    return window->view->look->log_histogram;
}

static void toggle_logarithmic(TrWindow *window)
{
    tr_look_set_log_histogram(window->view->look, !is_logarithmic(window));
}

static bool is_zoomed(TrWindow *window)
{
    return window->session->request.histogram.has_range;
}

/* Bins of a whole width, if the values are whole, since others would draw a comb. */
static tr_histogram_options bins_between_handles(const TrLook *look)
{
    const tr_picture *picture = &look->picture;
    const double black = look->display.black, white = look->display.white;
    if (!picture->image->info.whole_numbers || picture->mix.divisor != 1 || picture->mix.linear ||
        (picture->plane && !picture->plane->info.whole_numbers))
        return (tr_histogram_options){0, true, black, white};
    const double low = floor(black), values = ceil(white) - low + 1;
    const double width = ceil(values / 256), bins = ceil(values / width);
    return (tr_histogram_options){(uint32_t)bins, true, low, low + bins * width};
}

static void toggle_zoomed(TrWindow *window)
{
    tr_request request = window->session->request;
    request.histogram =
        is_zoomed(window) ? (tr_histogram_options){0} : bins_between_handles(window->view->look);
    tr_session_adjust(window->session, TR_MEASURE_HISTOGRAM, &request);
}

static bool can_clip(TrWindow *window)
{
    return tr_window_has_image(window) && tr_can_clip(&window->session->document.image->info);
}

static bool marks_clipped(TrWindow *window)
{
    return window->view->look->display.mark_clipped;
}

static void toggle_clipped(TrWindow *window)
{
    tr_look_set_mark_clipped(window->view->look, !marks_clipped(window));
}

static bool has_extremes(TrWindow *window)
{
    return !isnan(tr_extreme_pixel(window->session, TR_BRIGHTEST).x);
}

static void go_to_min(TrWindow *window)
{
    tr_view_go_to(window->view, tr_extreme_pixel(window->session, TR_DARKEST));
}

static void go_to_max(TrWindow *window)
{
    tr_view_go_to(window->view, tr_extreme_pixel(window->session, TR_BRIGHTEST));
}

static void pick_brightest(TrWindow *window)
{
    tr_spot_pick_brightest(window->view);
}

static bool has_spot(TrWindow *window)
{
    return window->session->request.spot.has_start;
}

static void clear_spot(TrWindow *window)
{
    tr_spot_clear(window->session);
}

static const tr_action actions[] = {
    {"auto-contrast", N_("Automatic Contrast"), "a", .activate = stretch, .is_on = is_automatic,
     .is_enabled = tr_window_has_image},
    {"next-colour-map", N_("Next Colour Map"), "i", .activate = next_map,
     .is_enabled = tr_window_has_image},
    {"colour-map", .choose = choose_map, .chosen = chosen_map},
    {"log-histogram", N_("Logarithmic Histogram"), "<Shift>h", .activate = toggle_logarithmic,
     .is_on = is_logarithmic},
    {"zoom-histogram", N_("Histogram Between the Handles"), "<Shift>a", .activate = toggle_zoomed,
     .is_on = is_zoomed, .is_enabled = tr_window_has_image},
    {"show-clipping", N_("Show Clipped Pixels"), "k", TR_MENU_MAIN, .activate = toggle_clipped,
     .is_on = marks_clipped, .is_enabled = can_clip},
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
