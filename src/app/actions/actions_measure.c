/* What is measured, and on which device. */
#include "app/actions/actions.h"

#include "app/canvas/tools.h"

static bool has_devices(TrWindow *window)
{
    return window->session->devices.count > 0;
}

static const char *chosen_device(TrWindow *window)
{
    return window->session->devices.devices[window->session->device].id;
}

static void choose_device(TrWindow *window, const char *name)
{
    const tr_device_list *devices = &window->session->devices;
    tr_error error;
    const tr_device_info *found = tr_device_list_find(devices, name, &error);
    if (found)
        tr_session_set_device(window->session, (uint32_t)(found - devices->devices));
    else
        tr_session_report(window->session, "%s", error.message);
}

static void step_device(TrSession *session, uint32_t steps)
{
    tr_session_set_device(session, (session->device + steps) % session->devices.count);
}

static void next_device(TrWindow *window)
{
    step_device(window->session, 1);
}

static void previous_device(TrWindow *window)
{
    step_device(window->session, window->session->devices.count - 1);
}

static bool is_repeating(TrWindow *window)
{
    return window->session->repeat;
}

static void toggle_repeat(TrWindow *window)
{
    tr_session_set_repeat(window->session, !window->session->repeat);
}

static const char *chosen_tool(TrWindow *window)
{
    return tr_tools[window->view->tool]->name;
}

static void choose_tool(TrWindow *window, const char *name)
{
    for (uint32_t i = 0; tr_tools[i]; i++)
        if (g_str_equal(tr_tools[i]->name, name))
            tr_view_set_tool(window->view, i);
}

static bool has_region(TrWindow *window)
{
    return tr_session_selection_kind(window->session) != TR_SELECTION_NONE;
}

static void clear_region(TrWindow *window)
{
    tr_session_set_region(window->session, (tr_rect){0});
}

static bool has_channels(TrWindow *window)
{
    return tr_window_has_image(window) && window->session->document.image->info.channels > 1;
}

static void next_channel(TrWindow *window)
{
    const uint32_t channels = window->session->document.image->info.channels;
    const tr_channel last = channels == 3 ? TR_CHANNEL_BLUE : TR_CHANNEL_ALPHA;
    tr_request request = window->session->request;
    const tr_channel next = channels == 2 ? TR_CHANNEL_ALPHA : request.values.channel + 1;
    request.values.channel = request.values.channel == last ? TR_CHANNEL_LUMA : next;
    tr_session_set_request(window->session, &request);
}

static void next_surface(TrWindow *window)
{
    tr_request request = window->session->request;
    const tr_surface next = request.normal.surface + 1;
    request.normal.surface = tr_surface_names[next] ? next : TR_SURFACE_AUTO;
    tr_session_set_request(window->session, &request);
}

static const tr_action actions[] = {
    {"tool", .choose = choose_tool, .chosen = chosen_tool, .is_enabled = tr_window_has_image},
    {"clear-region", N_("Measure the Whole Image"), "<Control>a Escape", .activate = clear_region,
     .is_enabled = has_region},
    {"next-channel", N_("Next Channel"), "c", .activate = next_channel, .is_enabled = has_channels},
    {"next-surface", N_("Next Reading of the Normal"), "n", .activate = next_surface,
     .is_enabled = tr_window_has_image},
    {"device", .choose = choose_device, .chosen = chosen_device, .is_enabled = has_devices},
    {"next-device", N_("Next Device"), "<Control>d", .activate = next_device,
     .is_enabled = has_devices},
    {"previous-device", N_("Previous Device"), "<Shift>d", .activate = previous_device,
     .is_enabled = has_devices},
    {"repeat", N_("Repeat the Measurement"), "<Control>r", .activate = toggle_repeat,
     .is_on = is_repeating},
};

const tr_action_group tr_actions_measure = {N_("Measure"), actions, TR_COUNT(actions),
                                            .lists_tools = true};
