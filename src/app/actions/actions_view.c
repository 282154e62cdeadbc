/* What the window shows. */
#include "app/actions/actions.h"

static bool is_dark(G_GNUC_UNUSED TrWindow *window)
{
    return adw_style_manager_get_dark(adw_style_manager_get_default());
}

static void toggle_dark(TrWindow *window)
{
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       is_dark(window) ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                       : ADW_COLOR_SCHEME_FORCE_DARK);
}

static const tr_action actions[] = {
    {"sidebar", N_("Sidebar"), "F9", TR_MENU_MAIN, TR_FLAG(view, "sidebar"),
     .is_enabled = tr_window_has_image},
    {"dark-style", N_("Dark Style"), "<Control>t", TR_MENU_MAIN, .activate = toggle_dark,
     .is_on = is_dark},
};

const tr_action_group tr_actions_view = {N_("View"), actions, .count = TR_COUNT(actions)};
