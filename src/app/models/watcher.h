/* Shows each new image of a file or a folder, until it is stopped or something else is opened.
 *
 * Properties: name (of what is watched), status (what is being waited for). Either may be NULL. */
#pragma once

#include "app/models/loader.h"

G_DECLARE_FINAL_TYPE(TrWatcher, tr_watcher, TR, WATCHER, TrModel)

TrWatcher *tr_watcher_new(TrLoader *loader, TrFrame *frame, TrMessages *messages);

/* The path need not be there yet. */
void tr_watcher_start(TrWatcher *self, const char *path, const tr_load_options *options);

/* The same for the open folder, or else the open file. */
void tr_watcher_start_on_frame(TrWatcher *self);
void tr_watcher_stop(TrWatcher *self);

const char *tr_watcher_name(TrWatcher *self);
const char *tr_watcher_status(TrWatcher *self);
