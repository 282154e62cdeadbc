#include "app/frames/trend.h"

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

void tr_frames_attach(TrWindow *window, const tr_options *options)
{
    gtk_box_append(tr_window_slot(window, "frames"), tr_trend_pane_new(window));
    gtk_box_append(tr_window_slot(window, "frames"), tr_frame_bar_new(window));
    adw_bin_set_child(tr_window_slot(window, "watching"), tr_watch_bar_new(window));
    gtk_overlay_add_overlay(tr_window_slot(window, "overlay"), tr_export_bar_new(window));
    tr_recent_attach(window,
                     G_MENU(adw_split_button_get_menu_model(tr_window_slot(window, "open"))));
    g_signal_connect_object(window->loader, "unrecognised", G_CALLBACK(tr_raw_dialog_show), window,
                            G_CONNECT_SWAPPED);
    if (options->dark || options->flat)
        tr_window_load_correction(window, options->dark, options->flat, &options->load);
    if (options->watch && options->operand_count > 0)
        tr_watcher_start(window, options->operands[0], &options->load);
}
