/* What is measured, and on which device. */
#include "app/actions/actions.h"

#include "app/canvas/tools.h"

static bool has_devices(TrWindow *window)
{
    return tr_device_choice_get_list(window->session->devices)->count > 0;
}

static const char *chosen_device(TrWindow *window)
{
    return tr_device_choice_get_list(window->session->devices)
        ->devices[tr_device_choice_get_index(window->session->devices)]
        .id;
}

static void choose_device(TrWindow *window, const char *name)
{
    tr_device_choice_choose(window->session->devices, name);
}

static void step_device(TrWindow *window, double way)
{
    const TrSession *session = window->session;
    const tr_device_list *list = tr_device_choice_get_list(session->devices);
    const uint32_t steps = way > 0 ? 1 : list->count - 1;
    const uint32_t index = (tr_device_choice_get_index(session->devices) + steps) % list->count;
    tr_device_choice_choose(session->devices, list->devices[index].id);
}

static const char *chosen_tool(TrWindow *window)
{
    return tr_current_tool(window->session)->name;
}

static void choose_tool(TrWindow *window, const char *name)
{
    for (uint32_t i = 0; tr_tools[i]; i++)
        if (g_str_equal(tr_tools[i]->name, name))
            g_object_set(window->session->view, "tool", name, NULL);
}

static bool has_region(TrWindow *window)
{
    const TrSession *session = window->session;
    return !tr_is_sketching(session) &&
           (tr_region_list_get_selected(session->regions) ||
            tr_selection_kind_of(&session->selection) != TR_SELECTION_NONE);
}

static void clear_region(TrWindow *window)
{
    tr_document_select(window->session->document, (tr_selection){0}, TR_EDIT_ONCE);
}

static bool has_channels(TrWindow *window)
{
    return tr_window_has_image(window) &&
           tr_frame_get(window->session->frame)->image->info.channels > 1;
}

static void next_channel(TrWindow *window)
{
    const uint32_t channels = tr_frame_get(window->session->frame)->image->info.channels;
    const tr_channel last = channels == 3 ? TR_CHANNEL_BLUE : TR_CHANNEL_ALPHA;
    TrDocument *document = window->session->document;
    const tr_channel channel = (tr_channel)tr_document_get_number(document, NULL, "channel", 0);
    const tr_channel next = channels == 2 ? TR_CHANNEL_ALPHA : channel + 1;
    tr_document_set(document, NULL, "channel", channel == last ? NULL : tr_channel_names[next],
                    NULL);
}

static void next_surface(TrWindow *window)
{
    static const char *const next[] = {"map", "height", NULL};
    TrDocument *document = window->session->document;
    tr_document_set(document, TR_NORMAL, "as",
                    next[(size_t)tr_document_get_number(document, TR_NORMAL, "as", 0)], NULL);
}

static const tr_action actions[] = {
    {"tool", N_("Choose a Tool, by Its Name"), .choose = choose_tool, .chosen = chosen_tool,
     .is_enabled = tr_window_has_image},
    {"clear-region", N_("Measure the Whole Image"), "<Control>a Escape", .activate = clear_region,
     .is_enabled = has_region},
    {"next-channel", N_("Next Channel"), "c", .activate = next_channel, .is_enabled = has_channels},
    {"next-surface", N_("Next Reading of the Normal"), "n", .activate = next_surface,
     .is_enabled = tr_window_has_image},
    {"device", N_("Choose a Device, by Its ID"), .choose = choose_device, .chosen = chosen_device,
     .is_enabled = has_devices},
    {"next-device", N_("Next Device"), "<Control>d", .step = step_device, .amount = 1,
     .is_enabled = has_devices},
    {"previous-device", N_("Previous Device"), "<Shift>d", .step = step_device, .amount = -1,
     .is_enabled = has_devices},
    {"repeat", N_("Repeat the Measurement"), "<Control>r", TR_FLAG(speed, "repeat")},
};

const tr_action_group tr_actions_measure = {N_("Measure"), actions, TR_COUNT(actions),
                                            .lists_tools = true};
