/* Many images: playing them, watching for new ones, and measuring all of them. Each part keeps its
 * state with the window, and announces changes as details of the loader's `changed` signal. */
#pragma once

#include "app/widgets.h"
#include "app/window.h"

/* Adds these parts to the window, and opens what the command line names. */
void tr_frames_attach(TrWindow *window, const tr_options *options);

/* Zeroed at first, and then the same for each `key`. `clear` may be NULL. */
gpointer tr_window_part(TrWindow *window, const char *key, size_t size, GDestroyNotify clear);

/* The sliders and their buttons. Hidden for a single image. */
GtkWidget *tr_frame_bar_new(TrWindow *window);

/* Playing goes round and round, and never skips a frame. */
void tr_player_set_playing(TrWindow *window, bool playing);
bool tr_player_is_playing(TrWindow *window);
void tr_player_set_rate(TrWindow *window, uint32_t frames_per_second);

/* Reads a dark frame, a flat field or both (NULL leaves one as it is) off the GTK thread. */
void tr_window_load_correction(TrWindow *window, const char *dark, const char *flat,
                               const tr_load_options *options);
void tr_window_clear_correction(TrWindow *window, bool dark, bool flat);

/* A dialog for opening a file that offers images first. See app/actions/chooser.h. */
GtkFileChooser *tr_image_chooser_new(TrWindow *window, const char *title);

/* False, with the reason, if writing to `path` would destroy something that is being measured. */
bool tr_window_may_write(const TrWindow *window, const char *path, tr_error *error);
