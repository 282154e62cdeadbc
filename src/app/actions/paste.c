/* A pasted image is saved as the clipboard has it, never through a texture, which has only 8 bits.
 * It is then opened like any file, so transect-cli can be given the same one. */
#include "app/actions/actions.h"
#include "app/dialogs/opening.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define DAYS_KEPT 7

/* The formats that lose least come first. */
static const char *const types[] = {"image/png",  "image/tiff", "image/bmp",
                                    "image/jpeg", "image/gif",  NULL};

static void remove_old_pastes(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const gint64 oldest = (g_get_real_time() - DAYS_KEPT * G_TIME_SPAN_DAY) / G_TIME_SPAN_SECOND;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_str_has_prefix(name, "pasted-") && g_stat(path, &status) == 0 &&
            status.st_mtime < oldest)
            g_unlink(path);
    }
}

static GFileOutputStream *create_file(const char *suffix, char **path, GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "transect", "pasted", NULL);
    g_mkdir_with_parents(folder, 0700);
    remove_old_pastes(folder);
    for (unsigned number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("pasted-%u.%s", number, suffix);
        g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
        GFileOutputStream *stream = g_file_create(file, G_FILE_CREATE_PRIVATE, NULL, error);
        if (stream)
            *path = g_file_get_path(file);
        if (!g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_EXISTS))
            return stream;
        g_clear_error(error);
    }
}

static void fail(TrWindow *window, const GError *error)
{
    tr_messages_report(window->session->messages, TR_TOPIC_OTHER, _("Could not paste: %s"),
                       error->message);
}

static void saved(GObject *stream, GAsyncResult *result, gpointer data)
{
    g_autoptr(TrWindow) window = data;
    g_autoptr(GError) error = NULL;
    if (g_output_stream_splice_finish(G_OUTPUT_STREAM(stream), result, &error) < 0)
        fail(window, error);
    else
        tr_window_open(window, g_object_get_data(stream, "tr-path"));
}

static void image_offered(GObject *clipboard, GAsyncResult *result, gpointer data)
{
    g_autoptr(TrWindow) window = data;
    g_autoptr(GError) error = NULL;
    const char *type = NULL;
    char *path = NULL;
    g_autoptr(GInputStream) input =
        gdk_clipboard_read_finish(GDK_CLIPBOARD(clipboard), result, &type, &error);
    g_autoptr(GFileOutputStream) output =
        input ? create_file(type + strlen("image/"), &path, &error) : NULL;
    if (!output) {
        fail(window, error);
        return;
    }
    g_object_set_data_full(G_OBJECT(output), "tr-path", path, g_free);
    g_output_stream_splice_async(G_OUTPUT_STREAM(output), input,
                                 G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE |
                                     G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET,
                                 G_PRIORITY_DEFAULT, NULL, saved, g_steal_pointer(&window));
}

static bool paste_image(TrWindow *window, GdkClipboard *clipboard)
{
    for (const char *const *type = types; *type; type++)
        if (gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), *type)) {
            gdk_clipboard_read_async(clipboard, (const char *[]){*type, NULL}, G_PRIORITY_DEFAULT,
                                     NULL, image_offered, g_object_ref(window));
            return true;
        }
    return false;
}

/* A browser offers an image's address along with its pixels. */
static void files_offered(GObject *clipboard, GAsyncResult *result, gpointer data)
{
    g_autoptr(TrWindow) window = data;
    const GValue *value = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    GSList *files = value ? g_value_get_boxed(value) : NULL;
    if ((!files || !g_file_peek_path(files->data)) && paste_image(window, GDK_CLIPBOARD(clipboard)))
        return;
    if (files)
        tr_window_open_files(window, files);
    else
        tr_messages_toast(window->session->messages, "%s", _("The clipboard holds no image"));
}

void tr_window_paste(TrWindow *window)
{
    gdk_clipboard_read_value_async(gtk_widget_get_clipboard(GTK_WIDGET(window)), GDK_TYPE_FILE_LIST,
                                   G_PRIORITY_DEFAULT, NULL, files_offered, g_object_ref(window));
}
