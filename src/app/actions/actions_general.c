/* Help, and leaving. */
#include "app/actions/actions.h"

static void show_about(TrWindow *window)
{
    adw_show_about_window(GTK_WINDOW(window), "application-name", "Transect", "application-icon",
                          TR_APP_ID, "version", TR_VERSION, "license-type", GTK_LICENSE_MIT_X11,
                          "comments", _("Measures the light in images, on the CPU or the GPU."),
                          NULL);
}

static void quit(TrWindow *window)
{
    gtk_window_close(GTK_WINDOW(window));
}

static const tr_action actions[] = {
    {"shortcuts", N_("Keyboard Shortcuts"), "<Control>question", TR_MENU_MAIN,
     .activate = tr_show_shortcuts},
    {"about", N_("About Transect"), "F1", TR_MENU_MAIN, .activate = show_about},
    {"quit", N_("Quit"), "<Control>q <Control>w", .activate = quit},
};

const tr_action_group tr_actions_general = {N_("General"), actions, .count = TR_COUNT(actions)};
