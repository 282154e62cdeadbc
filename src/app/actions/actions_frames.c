/* Stepping through a stack or a series of files, and measuring all of it. */
#include "app/actions/actions.h"

static bool has_many(TrWindow *window)
{
    return tr_decoded_is_one_of_many(tr_frame_get(window->session->frame));
}

static void go_to(TrWindow *window, tr_place place)
{
    tr_player_stop(window->session->player);
    tr_loader_go_to(window->session->loader, place);
}

static void step(TrWindow *window, double way)
{
    tr_place place;
    if (tr_loader_neighbour(window->session->loader, way > 0, &place))
        go_to(window, place);
}

static bool has_past(TrWindow *window)
{
    return has_many(window) ||
           (window->session->capture->camera && window->session->capture->has_shown);
}

static void go_to_end(TrWindow *window, double way)
{
    go_to(window, tr_loader_end(window->session->loader, way > 0));
}

static void choose_axis(TrWindow *window, const char *name)
{
    for (uint32_t axis = 0; axis <= TR_ALONG_FILES; axis++)
        if (g_str_equal(name, tr_along_name(axis)))
            g_object_set(window->session->loader, "axis", axis, NULL);
}

static const char *chosen_axis(TrWindow *window)
{
    return tr_along_name(tr_loader_get_axis(window->session->loader));
}

static bool is_plotted(TrWindow *window)
{
    return window->session->trend->shown;
}

static bool can_plot(TrWindow *window)
{
    return has_many(window) || is_plotted(window) ||
           (tr_watcher_name(window->session->watcher) && tr_window_has_image(window));
}

static void plot(TrWindow *window)
{
    tr_trend_show(window->session->trend, !is_plotted(window));
}

static bool is_exporting(TrWindow *window)
{
    return tr_export_all_busy_with(window->session->export_all) != NULL;
}

static void cancel_export(TrWindow *window)
{
    tr_export_all_cancel(window->session->export_all);
}

static bool has_curves(TrWindow *window)
{
    return window->session->trend->complete;
}

static void pin(TrWindow *window)
{
    tr_trend_pin(window->session->trend, window->session->plots->settings.sums);
}

static void unpin(TrWindow *window)
{
    tr_trend_unpin(window->session->trend);
}

static const tr_action actions[] = {
    {"next-frame", N_("Next Frame or File"), "period Page_Down", .step = step, .amount = 1,
     .is_enabled = has_many},
    {"previous-frame", N_("Previous Frame or File"), "comma Page_Up", .step = step, .amount = -1,
     .is_enabled = has_past},
    {"first-frame", N_("First Frame"), "Home", .step = go_to_end, .amount = -1,
     .is_enabled = has_many},
    {"last-frame", N_("Last Frame"), "End", .step = go_to_end, .amount = 1, .is_enabled = has_many},
    {"axis", N_("Step Along c, z, t or files"), .choose = choose_axis, .chosen = chosen_axis},
    {"play", N_("Play or Pause"), "space", TR_FLAG(player, "playing"), .is_enabled = has_many},
    {"over-frames", N_("Plot Each Region over Time"), "f", .activate = plot, .is_enabled = can_plot,
     .is_on = is_plotted},
    {"pin-over-frames", N_("Pin the Curves over Time"), "<Alt>p", .activate = pin,
     .is_enabled = has_curves},
    {"unpin-over-frames", N_("Remove the Pins over Time"), "<Alt><Shift>p", .activate = unpin},
    {"cancel-export", N_("Cancel Exporting"), .activate = cancel_export,
     .is_enabled = is_exporting},
};

const tr_action_group tr_actions_frames = {N_("Stacks and Folders"), actions,
                                           .count = TR_COUNT(actions)};
