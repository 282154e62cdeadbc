/* Reads files off the main thread and gives them to the session. A failure is reported there, and
 * leaves the open image as it was. Signal: changed, when a load starts or ends. */
#pragma once

#include "app/state/session.h"

G_DECLARE_FINAL_TYPE(TrLoader, tr_loader, TR, LOADER, GObject)

TrLoader *tr_loader_new(TrSession *session);

/* Takes the place of any load that is still running. */
void tr_loader_open(TrLoader *loader, const char *path, const tr_load_options *options,
                    uint32_t frame);

/* Takes effect at once, even if the decoder needs a while to notice. */
void tr_loader_cancel(TrLoader *loader);

/* The name of the file being read, or NULL. */
const char *tr_loader_busy_with(const TrLoader *loader);

/* From 0 to 1; 0 while the decoder cannot tell. */
double tr_loader_progress(const TrLoader *loader);
