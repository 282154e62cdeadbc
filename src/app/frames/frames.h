/* Many images: playing them, watching for new ones, and measuring all of them. Each part keeps its
 * state with the window, and announces changes as details of the loader's `changed` signal. */
#pragma once

#include "app/widgets.h"
#include "app/window.h"

/* Adds these parts to the window, with the corrections and the watch that the options name. */
void tr_frames_attach(TrWindow *window, const tr_options *options);

/* Zeroed at first, and then the same for each `key`. `clear` may be NULL. */
gpointer tr_window_part(TrWindow *window, const char *key, size_t size, GDestroyNotify clear);

/* The sliders and their buttons. Hidden for a single image. */
GtkWidget *tr_frame_bar_new(TrWindow *window);

/* Playing goes round and round, and never skips a frame. */
void tr_player_set_playing(TrWindow *window, bool playing);
bool tr_player_is_playing(TrWindow *window);
void tr_player_set_rate(TrWindow *window, uint32_t frames_per_second);

/* Shows each new image of a file or a folder, which need not be there yet, until the watch is
 * stopped or something else is opened. */
void tr_watcher_start(TrWindow *window, const char *path, const tr_load_options *options);

/* The same for the open folder, or else the open file. */
void tr_watcher_start_on_document(TrWindow *window);
void tr_watcher_stop(TrWindow *window);

/* The name of what is watched, and what is being waited for. Either may be NULL. */
const char *tr_watcher_name(TrWindow *window);
const char *tr_watcher_status(TrWindow *window);
GtkWidget *tr_watch_bar_new(TrWindow *window);

/* Writes the table plotted along an axis for every frame of every open file, whole or not at all.
 * One runs at a time: `busy_with` is the name of its file, or NULL. */
void tr_export_all(TrWindow *window, tr_axis axis, const char *path, tr_export_style style);
const char *tr_export_all_busy_with(TrWindow *window);
double tr_export_all_progress(TrWindow *window);
void tr_export_all_cancel(TrWindow *window);
GtkWidget *tr_export_bar_new(TrWindow *window);

/* Remembers what is opened, and lists it at the end of the menu. */
void tr_recent_attach(TrWindow *window, GMenu *open_menu);

/* The GtkRecentInfo of the last few files and folders that are still there. The caller owns it. */
GPtrArray *tr_recent_list(void);

void tr_raw_dialog_show(TrWindow *window, const char *path);

/* Reads a dark frame, a flat field or both (NULL leaves one as it is) off the GTK thread. */
void tr_window_load_correction(TrWindow *window, const char *dark, const char *flat,
                               const tr_load_options *options);
void tr_window_clear_correction(TrWindow *window, bool dark, bool flat);

/* How a dark frame or a flat field was read, and the state that its file was in. */
typedef struct {
    uint64_t image_id;
    tr_load_options options;
    tr_stamp stamp;
} tr_reference_origin;

tr_reference_origin tr_window_reference_origin(TrWindow *window, const tr_reference_frame *frame);
