/* Recent files, kept in the desktop's own list, so that its privacy settings apply. */
#include "app/shell/shell.h"

#define MOST_SHOWN 5
#define PROGRAM "transect"

static int newest_first(gconstpointer first, gconstpointer second)
{
    return g_date_time_compare(gtk_recent_info_get_modified(*(GtkRecentInfo *const *)second),
                               gtk_recent_info_get_modified(*(GtkRecentInfo *const *)first));
}

GPtrArray *tr_recent_list(void)
{
    GPtrArray *ours = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_recent_info_unref);
    GList *items = gtk_recent_manager_get_items(gtk_recent_manager_get_default());
    for (GList *item = items; item; item = item->next)
        if (gtk_recent_info_has_application(item->data, PROGRAM) &&
            gtk_recent_info_exists(item->data))
            g_ptr_array_add(ours, item->data);
        else
            gtk_recent_info_unref(item->data);
    g_list_free(items);
    g_ptr_array_sort(ours, newest_first);
    g_ptr_array_set_size(ours, (int)MIN(ours->len, MOST_SHOWN));
    return ours;
}

static void fill_menu(gpointer data)
{
    GMenu *menu = data;
    g_autoptr(GPtrArray) recent = tr_recent_list();
    g_menu_remove_all(menu);
    for (guint i = 0; i < recent->len; i++) {
        g_autoptr(GString) label = g_string_new(gtk_recent_info_get_display_name(recent->pdata[i]));
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.open-recent", "s",
                                          gtk_recent_info_get_uri(recent->pdata[i]));
        g_menu_append_item(menu, item);
    }
}

/* Samples and pasted images live in the cache. */
static void remember(const char *path, const char *type)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) cache = g_file_new_build_filename(g_get_user_cache_dir(), PROGRAM, NULL);
    if (g_file_has_prefix(file, cache))
        return;
    g_autofree char *uri = g_file_get_uri(file);
    g_autofree char *name = tr_display_name(g_file_peek_path(file));
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri,
                                &(GtkRecentData){.display_name = name,
                                                 .mime_type = (char *)type,
                                                 .app_name = (char *)PROGRAM,
                                                 .app_exec = (char *)PROGRAM " %f"});
}

/* A dump cannot be opened by its name alone. */
static void remember_frame(TrFrame *shown)
{
    const tr_decoded *frame = tr_frame_get(shown);
    if (frame->follows || frame->options.raw.width > 0 || !frame->stamp.changed_ns)
        return;
    const char *folder = frame->sequence->folder;
    g_autofree char *type = g_content_type_guess(frame->path, NULL, 0, NULL);
    remember(folder ? folder : frame->path, folder ? "inode/directory" : type);
}

static void remember_analysis(TrDocument *document)
{
    if (tr_document_get_path(document))
        remember(tr_document_get_path(document), "application/x-transect-analysis");
}

void tr_recent_attach(TrSession *session, GMenu *open_menu)
{
    g_autoptr(GMenu) section = g_menu_new();
    g_menu_append_section(open_menu, _("Recent"), G_MENU_MODEL(section));
    tr_watch(gtk_recent_manager_get_default(), "changed", section, fill_menu, section);
    g_signal_connect(session->frame, "changed", G_CALLBACK(remember_frame), NULL);
    g_signal_connect(session->document, "notify::name", G_CALLBACK(remember_analysis), NULL);
}
