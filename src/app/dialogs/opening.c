#include "app/dialogs/opening.h"

#include "app/dialogs/keeping.h"
#include "app/models/opening.h"
#include "app/widgets/widgets.h"

static void open_paths(TrWindow *window, const char *const *paths)
{
    tr_session_open(window->session, paths);
}

static void open_asking(TrWindow *window, const char *const *paths)
{
    if (tr_find_analysis(paths))
        tr_after_keeping(window, open_paths, paths);
    else
        open_paths(window, paths);
}

void tr_window_open(TrWindow *window, const char *path)
{
    open_asking(window, (const char *[]){path, NULL});
}

bool tr_window_open_files(TrWindow *window, GSList *files)
{
    g_autofree const char **paths = g_new0(const char *, g_slist_length(files) + 1);
    for (const char **path = paths; files; files = files->next)
        if (!(*path++ = tr_window_local_path(window, files->data)))
            return false;
    if (paths[0])
        open_asking(window, paths);
    return paths[0] != NULL;
}

static gboolean dropped(TrWindow *window, const GValue *value)
{
    return tr_window_open_files(window, g_value_get_boxed(value));
}

static gboolean is_hovering(G_GNUC_UNUSED GBinding *binding, const GValue *drop, GValue *visible,
                            G_GNUC_UNUSED gpointer data)
{
    g_value_set_boolean(visible, g_value_get_object(drop) != NULL);
    return TRUE;
}

void tr_window_accept_drops(TrWindow *window)
{
    GtkOverlay *overlay = tr_window_slot(window, "overlay");
    GtkWidget *hint = tr_label_new(_("Drop to open"), "title-1 drop-hint");
    g_object_set(hint, "xalign", 0.5, "visible", FALSE, "can-target", FALSE, NULL);
    gtk_overlay_add_overlay(overlay, hint);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(dropped), window);
    g_object_bind_property_full(target, "current-drop", hint, "visible", G_BINDING_DEFAULT,
                                is_hovering, NULL, NULL, NULL);
    gtk_widget_add_controller(GTK_WIDGET(overlay), GTK_EVENT_CONTROLLER(target));
}
