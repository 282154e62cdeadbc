/* Its widgets, and the search through its lines, are in ui/header-dialog.ui. */
#include "app/base/beside.h"
#include "app/dialogs/dialogs.h"
#include "sources/source.h"

/* A value may be megabytes of XML, which no one label could lay out in good time. */
#define LONGEST_LINE 400

typedef struct {
    char *path;
    tr_load_options options;
    uint32_t frame;
} request;

static void free_request(gpointer data)
{
    g_free(((request *)data)->path);
    g_free(data);
}

/* A long value is cut at the first space or end of a tag that comes late enough, so that words stay
 * whole for the search. */
static void add_lines(GStrvBuilder *lines, const char *key, const char *value)
{
    do {
        size_t length = strnlen(value, LONGEST_LINE);
        length += strcspn(value + length, " >\n");
        length += value[length] != '\0';
        g_autofree char *line = g_strdup_printf("%-16s %.*s", key, (int)length, value);
        g_strv_builder_add(lines, g_strchomp(line));
        value += length;
    } while (*value);
}

static void read_header(GTask *task, G_GNUC_UNUSED gpointer builder, gpointer data,
                        G_GNUC_UNUSED GCancellable *cancellable)
{
    const request *asked = data;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    tr_table table = {0};
    tr_error error;
    tr_source *source = tr_source_open(asked->path, &asked->options, NULL, &error);
    const bool read = source && tr_source_header(source, asked->frame, &table, &error);
    for (size_t row = 0; read && row < tr_table_row_count(&table); row++)
        add_lines(lines, tr_table_cell(&table, row, 0).text, tr_table_cell(&table, row, 1).text);
    tr_table_clear(&table);
    tr_source_close(source);
    if (read)
        g_task_return_pointer(task, g_strv_builder_end(lines), (GDestroyNotify)g_strfreev);
    else
        g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_FAILED,
                                _("Could not read the header: %s"), error.message);
}

static void show_lines(GObject *builder, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = g_task_propagate_pointer(G_TASK(result), &error);
    g_autofree char *why = g_utf8_make_valid(error      ? error->message
                                             : lines[0] ? _("No line matches")
                                                        : _("This file has no header"),
                                             -1);
    g_object_set(gtk_builder_get_object(GTK_BUILDER(builder), "empty"), "label", why, NULL);
    gtk_string_list_splice(GTK_STRING_LIST(gtk_builder_get_object(GTK_BUILDER(builder), "lines")),
                           0, 0, (const char *const *)lines);
}

void tr_header_dialog_show(TrWindow *window)
{
    const tr_decoded *frame = tr_frame_get(window->session->frame);
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TR_RESOURCES "/header-dialog.ui");
    GObject *dialog = gtk_builder_get_object(builder, "dialog");
    g_autofree char *title =
        frame->frame_count > 1
            ? g_strdup_printf(_("Header of %s, frame %u"), frame->name, frame->frame)
            : g_strdup_printf(_("Header of %s"), frame->name);
    g_object_set(dialog, "transient-for", window, "title", title, NULL);
    gtk_window_present(GTK_WINDOW(dialog));

    request *asked = g_new(request, 1);
    *asked = (request){g_strdup(frame->path), frame->options, frame->frame};
    g_autoptr(GTask) task = g_task_new(builder, NULL, show_lines, NULL);
    g_task_set_task_data(task, asked, free_request);
    g_task_run_in_thread(task, read_header);
}
