#include "app/shell/window.h"

#include "app/widgets/widgets.h"

bool tr_window_open_files(TrWindow *window, GSList *files)
{
    g_autofree const char **paths = g_new0(const char *, g_slist_length(files) + 1);
    for (const char **path = paths; files; files = files->next)
        if (!(*path++ = tr_window_local_path(window, files->data)))
            return false;
    if (paths[0])
        tr_loader_open(window->session->loader, paths,
                       &(tr_load_options){.as_stored = window->as_stored}, 0);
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

void tr_window_accept_drops(TrWindow *window, GtkOverlay *overlay)
{
    GtkWidget *hint = tr_label_new(_("Drop to open"), "title-1 drop-hint");
    g_object_set(hint, "xalign", 0.5, "visible", FALSE, "can-target", FALSE, NULL);
    gtk_overlay_add_overlay(overlay, hint);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(dropped), window);
    g_object_bind_property_full(target, "current-drop", hint, "visible", G_BINDING_DEFAULT,
                                is_hovering, NULL, NULL, NULL);
    gtk_widget_add_controller(GTK_WIDGET(overlay), GTK_EVENT_CONTROLLER(target));
}
