#include "app/frames/trend.h"

#include "base/atomic_file.h"

typedef struct {
    gpointer state;
    GDestroyNotify clear;
} part;

static void free_part(gpointer data)
{
    part *self = data;
    if (self->clear)
        self->clear(self->state);
    g_free(self->state);
    g_free(self);
}

gpointer tr_window_part(TrWindow *window, const char *key, size_t size, GDestroyNotify clear)
{
    part *self = g_object_get_data(G_OBJECT(window), key);
    if (!self) {
        self = g_new(part, 1);
        *self = (part){g_malloc0(size), clear};
        g_object_set_data_full(G_OBJECT(window), key, self, free_part);
    }
    return self->state;
}

static bool is_frame(const char *path, const tr_reference_frame *frame)
{
    return frame->image && tr_same_file(path, frame->name);
}

bool tr_window_may_write(const TrWindow *window, const char *path, tr_error *error)
{
    const tr_document *document = &window->session->document;
    const tr_correction *correction = window->session->request.correction;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (document->image && tr_same_file(path, document->path))
        return tr_fail(error, TR_ERROR_IO, "%s", _("it is the open image"));
    if (correction && is_frame(path, &correction->dark))
        return tr_fail(error, TR_ERROR_IO, "%s", _("it is the dark frame"));
    if (correction && is_frame(path, &correction->flat))
        return tr_fail(error, TR_ERROR_IO, "%s", _("it is the flat field"));
    for (uint32_t i = 0; document->image && i < document->sequence->count; i++)
        if (tr_same_file(path, document->sequence->files[i].path))
            return tr_fail(error, TR_ERROR_IO, "%s", _("it is one of the open files"));
    return true;
}

static gpointer slot(TrWindow *window, const char *name)
{
    return gtk_widget_get_template_child(GTK_WIDGET(window), tr_window_get_type(), name);
}

static void open_operands(TrWindow *window, const tr_options *options)
{
    g_autofree const char **paths = g_new0(const char *, options->operand_count + 1);
    for (uint32_t i = 0; i < options->operand_count; i++)
        paths[i] = options->operands[i];
    if (paths[0] && options->watch)
        tr_watcher_start(window, paths[0], &options->load);
    else if (paths[0])
        tr_loader_open(window->loader, paths, &options->load, options->frame);
}

void tr_frames_attach(TrWindow *window, const tr_options *options)
{
    gtk_box_append(slot(window, "frames"), tr_trend_pane_new(window));
    gtk_box_append(slot(window, "frames"), tr_frame_bar_new(window));
    adw_bin_set_child(slot(window, "watching"), tr_watch_bar_new(window));
    gtk_overlay_add_overlay(slot(window, "overlay"), tr_export_bar_new(window));
    tr_recent_attach(window, G_MENU(adw_split_button_get_menu_model(slot(window, "open"))));
    g_signal_connect_object(window->loader, "unrecognised", G_CALLBACK(tr_raw_dialog_show), window,
                            G_CONNECT_SWAPPED);
    if (options->dark || options->flat)
        tr_window_load_correction(window, options->dark, options->flat, &options->load);
    open_operands(window, options);
}
