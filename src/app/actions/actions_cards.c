/* The Measure menu. */
#include "app/actions/actions.h"
#include "app/dialogs/dialogs.h"
#include "app/models/curves.h"
#include "operations/operations.h"

static void add_card(TrWindow *window, const char *name)
{
    const tr_operation *operation = tr_operation_find(name);
    if (operation && operation->needed)
        tr_card_dialog_show(window, operation);
    else if (operation)
        tr_curves_add(window->session->plots, operation);
}

static void toggle_card(TrWindow *window, const char *name)
{
    tr_curves_toggle(window->session->plots, name);
}

static bool has_card(TrWindow *window, const char *name)
{
    return tr_session_find(window->session, name) != NULL;
}

static bool uses_dips(TrWindow *window)
{
    return tr_document_get_number(window->session->document, TR_CURVES, "dips", 0) != 0;
}

/* Dips with nothing to show them would seem to do nothing. */
static void toggle_dips(TrWindow *window)
{
    tr_document_set(window->session->document, TR_CURVES, "dips", uses_dips(window) ? NULL : "true",
                    NULL);
    if (uses_dips(window) && !has_card(window, "peaks") && !has_card(window, "measure"))
        toggle_card(window, "peaks");
}

static bool uses_rows(TrWindow *window)
{
    return tr_curves_use_rows(window->session->plots);
}

static void toggle_rows(TrWindow *window)
{
    tr_curves_set_rows(window->session->plots, !uses_rows(window));
}

static bool has_two_profiles(TrWindow *window)
{
    return tr_window_has_image(window) && window->session->selection.shape.kind == TR_SHAPE_REGION;
}

#define CARD(name)                                                                                 \
    .subject = (name), .choose = toggle_card, .shows = has_card, .is_enabled = tr_window_has_image

static const tr_action actions[] = {
    {"add-card", N_("Add a Card, by Its Command's Name"), .choose = add_card,
     .is_enabled = tr_window_has_image},
    {"peaks", N_("Peaks"), "e", CARD("peaks")},
    {"measure", N_("Width and Fit"), "<Shift>f", CARD("measure")},
    {"cursors", N_("Cursors"), "q", CARD("cursors")},
    {"spectrum", N_("Spectrum"), "<Shift>s", CARD("spectrum")},
    {"beam", N_("Beam"), "<Shift>b", CARD("beam")},
    {"glare", N_("Glare"), "<Alt>g", CARD("glare")},
    {"uniformity", N_("Non-uniformity"), "<Shift>j", CARD("uniformity")},
    {"dips", N_("Dark Bands in Place of Peaks"), "<Shift>e", .activate = toggle_dips,
     .is_enabled = tr_window_has_image, .is_on = uses_dips},
    {"measure-rows", N_("Rows in Place of Columns"), "j", .activate = toggle_rows,
     .is_enabled = has_two_profiles, .is_on = uses_rows},
};

const tr_action_group tr_actions_cards = {N_("Results"), actions, .count = TR_COUNT(actions)};

/* An operation that has a key is turned on and off, as its key does. Any other gets another card
 * each time. */
static char *action_for(const tr_operation *operation)
{
    for (size_t i = 0; i < TR_COUNT(actions); i++)
        if (g_strcmp0(actions[i].subject, operation->name) == 0)
            return g_strconcat("win.", actions[i].name, NULL);
    return g_strconcat("win.add-card::", operation->name, NULL);
}

GMenu *tr_measure_menu_new(void)
{
    g_autoptr(GMenu) of_profile = g_menu_new(), of_pixels = g_menu_new(), of_frames = g_menu_new();
    for (const tr_operation *const *each = tr_operations; *each; each++) {
        g_autofree char *action = action_for(*each);
        g_menu_append(tr_operation_accumulates(*each, &(tr_arguments){0}) ? of_frames
                      : tr_reads_profile(*each)                           ? of_profile
                                                                          : of_pixels,
                      (*each)->title, action);
    }
    GMenu *menu = g_menu_new();
    g_menu_append_section(menu, _("Along a Profile"), G_MENU_MODEL(of_profile));
    g_menu_append_section(menu, _("Over an Area"), G_MENU_MODEL(of_pixels));
    g_menu_append_section(menu, _("Over All Frames"), G_MENU_MODEL(of_frames));
    return menu;
}
