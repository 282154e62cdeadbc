/* The list of keys. GtkShortcutsWindow cannot scroll, and this list outgrows a small screen. */
#include "app/actions/actions.h"

#include "analysis/options.h"
#include "app/canvas/tools.h"

static char *without_ellipsis(const char *title)
{
    return g_strndup(title, strlen(title) - (g_str_has_suffix(title, "…") ? strlen("…") : 0));
}

static void add_row(AdwPreferencesGroup *group, const char *title, GtkWidget *how)
{
    g_autofree char *plain = without_ellipsis(_(title));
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
        if (actions->actions[i].keys)
            add_keys(group, actions->actions[i].title, actions->actions[i].keys);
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

static void describe(const char *name, const char *title, const char *keys, tr_text *out)
{
    g_autofree char *plain = without_ellipsis(_(title));
    g_autoptr(GString) text = g_string_new(plain);
    g_auto(GStrv) each = g_strsplit(keys ? keys : "", " ", -1);
    for (size_t i = 0; each[i]; i++) {
        guint key;
        GdkModifierType modifiers;
        gtk_accelerator_parse(each[i], &key, &modifiers);
        g_autofree char *label = gtk_accelerator_get_label(key, modifiers);
        g_string_append_printf(text, "%s%s%s", i ? " or " : " (", label, each[i + 1] ? "" : ")");
    }
    tr_help_line(out, name, text->str);
}

void tr_describe_actions(tr_text *out)
{
    for (const tr_action_group *const *group = tr_action_groups; *group; group++) {
        tr_text_printf(out, "%s%s:\n", group == tr_action_groups ? "" : "\n", _((*group)->title));
        for (const tr_tool *const *tool = tr_tools; (*group)->lists_tools && *tool; tool++) {
            g_autofree char *name = g_strconcat("tool::", (*tool)->name, NULL);
            describe(name, (*tool)->title, (*tool)->key, out);
        }
        for (size_t i = 0; i < (*group)->count; i++) {
            const tr_action *row = &(*group)->actions[i];
            describe(row->name, row->title, row->keys, out);
        }
    }
}
