/* Reads files off the main thread and puts them on screen. A failure is reported, and
 * leaves the open image as it was. The frame after the one shown is decoded ahead, and the one
 * shown is read again when the document says to read it otherwise.
 *
 * Writable property: axis (that steps go along, as tr_stack_along() takes it). Signals:
 *   changed::open, when other files are asked for
 *   changed::load, when any other load starts, and when one ends
 *   unrecognised (const char *path), after reporting a file that may be a dump without a header */
#pragma once

#include "app/models/measurements.h"
#include "app/models/stack.h"

G_DECLARE_FINAL_TYPE(TrLoader, tr_loader, TR, LOADER, TrModel)

TrLoader *tr_loader_new(TrDocument *document, TrMeasurements *measurements, TrFrame *frame,
                        TrMessages *messages);

/* Opens a frame of `paths`, which are files or folders and end in NULL. Takes the
 * place of any load that is still running. */
void tr_loader_open(TrLoader *loader, const char *const *paths, const tr_load_options *options,
                    tr_place place);

/* Goes to another frame of the open sequence. A frame that is being read is shown first, so that
 * the picture keeps moving under a slider. */
void tr_loader_go_to(TrLoader *loader, tr_place place);

/* Where the last step leads, whether or not it has got there. */
tr_place tr_loader_place(const TrLoader *loader);

/* The axis that steps go along in the open file, or TR_ALONG_FILES. */
tr_stack_axis tr_loader_get_axis(const TrLoader *loader);

/* The frame after that place or before it along that axis, and across files. False at either end.
 */
bool tr_loader_neighbour(const TrLoader *loader, bool forwards, tr_place *place);

/* The first or the last frame along that axis. */
tr_place tr_loader_end(const TrLoader *loader, bool last);

/* Shows a frame that was read elsewhere, and takes over its contents. */
void tr_loader_show(TrLoader *loader, tr_decoded *decoded);

/* Nothing is shown until each hold has been released. */
void tr_loader_hold(TrLoader *loader);
void tr_loader_release(TrLoader *loader);

/* Takes effect at once, even if the decoder needs a while to notice. */
void tr_loader_cancel(TrLoader *loader);

/* The name of the file being read, or NULL. */
const char *tr_loader_busy_with(const TrLoader *loader);

/* From 0 to 1; 0 while the decoder cannot tell. */
double tr_loader_progress(const TrLoader *loader);
