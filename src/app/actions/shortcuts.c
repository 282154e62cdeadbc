/* The shortcuts window, which GTK can only build from XML. */
#include "app/actions/actions.h"

#include "app/canvas/tools.h"

static void open_child(GString *xml, const char *type, const char *title)
{
    g_autofree char *text = g_markup_printf_escaped(
        "<child><object class='%s'><property name='title'>%s</property>", type, title);
    g_string_append(xml, text);
}

static void add_shortcut(GString *xml, const char *title, const char *keys)
{
    g_autofree char *plain = g_strdup(_(title));
    if (g_str_has_suffix(plain, "…"))
        plain[strlen(plain) - strlen("…")] = '\0';
    g_autofree char *first = g_strndup(keys, strcspn(keys, " "));
    g_autofree char *escaped = g_markup_escape_text(first, -1);
    open_child(xml, "GtkShortcutsShortcut", plain);
    g_string_append_printf(xml, "<property name='accelerator'>%s</property></object></child>",
                           escaped);
}

static void add_group(GString *xml, const tr_action_group *group)
{
    open_child(xml, "GtkShortcutsGroup", _(group->title));
    for (const tr_tool *const *tool = tr_tools; group->lists_tools && *tool; tool++)
        add_shortcut(xml, (*tool)->title, (*tool)->key);
    for (size_t i = 0; i < group->count; i++)
        if (group->actions[i].keys)
            add_shortcut(xml, group->actions[i].title, group->actions[i].keys);
    g_string_append(xml, "</object></child>");
}

void tr_show_shortcuts(TrWindow *window)
{
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='shortcuts'>"
                     "<child><object class='GtkShortcutsSection'>"
                     "<property name='section-name'>all</property>"
                     "<property name='max-height'>11</property>");
    for (const tr_action_group *const *group = tr_action_groups; *group; group++)
        add_group(xml, *group);
    g_string_append(xml, "</object></child></object></interface>");
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, -1);
    GObject *shortcuts = gtk_builder_get_object(builder, "shortcuts");
    g_object_set(shortcuts, "transient-for", window, "modal", TRUE, "destroy-with-parent", TRUE,
                 NULL);
    gtk_window_present(GTK_WINDOW(shortcuts));
}
