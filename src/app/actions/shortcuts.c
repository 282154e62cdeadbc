/* The list of keys. GtkShortcutsWindow cannot scroll, and this list outgrows a small screen. */
#include "app/actions/actions.h"

#include "app/canvas/tools.h"

static void add_row(AdwPreferencesGroup *group, const char *title, GtkWidget *how)
{
    g_autofree char *plain = g_strdup(_(title));
    if (g_str_has_suffix(plain, "…"))
        plain[strlen(plain) - strlen("…")] = '\0';
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", plain, NULL);
    gtk_widget_set_valign(how, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix(row, how);
    adw_preferences_group_add(group, GTK_WIDGET(row));
}

static void add_keys(AdwPreferencesGroup *group, const char *title, const char *keys)
{
    g_autofree char *first = g_strndup(keys, strcspn(keys, " "));
    add_row(group, title, gtk_shortcut_label_new(first));
}

static AdwPreferencesGroup *add_heading(AdwPreferencesPage *page, const char *title)
{
    AdwPreferencesGroup *group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
    adw_preferences_page_add(page, group);
    return group;
}

static void add_actions(AdwPreferencesPage *page, const tr_action_group *actions)
{
    AdwPreferencesGroup *group = add_heading(page, _(actions->title));
    for (const tr_tool *const *tool = tr_tools; actions->lists_tools && *tool; tool++)
        add_keys(group, (*tool)->title, (*tool)->key);
    for (size_t i = 0; i < actions->count; i++)
        if (actions->actions[i].keys && actions->actions[i].title)
            add_keys(group, actions->actions[i].title, actions->actions[i].keys);
    if (actions != &tr_actions_shape)
        return;
    add_row(group, N_("Move by a Pixel"), gtk_label_new(_("Arrows")));
    add_row(group, N_("Move by Ten Pixels"), gtk_label_new(_("Shift + arrows")));
    add_row(group, N_("Move the End or Corner"), gtk_label_new(_("Ctrl + arrows")));
}

void tr_show_shortcuts(TrWindow *window)
{
    AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
    for (const tr_action_group *const *group = tr_action_groups; *group; group++)
        add_actions(page, *group);
    AdwPreferencesGroup *pointer = add_heading(page, _("Pointer"));
    add_row(pointer, N_("Zoom"), gtk_label_new(_("Scroll or pinch")));
    add_row(pointer, N_("Pan"), gtk_label_new(_("Drag a profile, or drag with the middle button")));
    add_row(pointer, N_("Snap a Line to 45°"), gtk_label_new(_("Hold Shift")));
    AdwPreferencesWindow *shortcuts = g_object_new(
        ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "transient-for", window,
        "destroy-with-parent", TRUE, "default-width", 520, "default-height", 560, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(shortcuts), "keys");
    adw_preferences_window_add(shortcuts, page);
    gtk_window_present(GTK_WINDOW(shortcuts));
}
