/* Keeps the answers up to date with the document, the frame and the device, through the core's
 * scheduler for the newest only.
 *
 * Properties: list (a GListModel of the document's own TrMeasurement, in its order), busy (any is
 * stale on the device), standing-in (some results are the host's, until the device is ready).
 * Signals: answered (TrMeasurement *), for each new result of the device, before `changed`;
 * settled, once the next frame is on screen */
#pragma once

#include "app/models/device_choice.h"
#include "app/models/frame.h"
#include "app/models/measurement.h"
#include "app/models/question.h"

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(TrMeasurements, tr_measurements, TR, MEASUREMENTS, TrModel)

/* Starts looking for devices. */
TrMeasurements *tr_measurements_new(TrDocument *document, TrFrame *frame, TrDeviceChoice *devices,
                                    TrMessages *messages);

/* Cancels all measuring, and waits for the schedulers' threads to end. Call it before the last
 * reference goes. */
void tr_measurements_stop(TrMeasurements *self);

GListModel *tr_measurements_get_list(TrMeasurements *self);

/* One of the window's own, which lasts even while it is not wanted; or else the one that
 * tr_revision_find() gives, or NULL. */
TrMeasurement *tr_measurements_find(TrMeasurements *self, const char *name);

/* Everything that is being measured, flattened. Valid until the next change. */
const tr_analysis *tr_measurements_get_question(TrMeasurements *self);

/* The selected region's profile along the columns or the rows, or NULL. A line or rings give the
 * first and not the second; a crosshair gives its row, then its column. */
tr_result *tr_measurements_get_profile(TrMeasurements *self, tr_axis axis);

bool tr_measurements_are_busy(TrMeasurements *self);
void tr_measurements_want(TrMeasurements *self, tr_wanted which, bool wanted);

/* Runs the profile again, for its timing. */
void tr_measurements_repeat(TrMeasurements *self);

/* Puts a frame on screen, and takes over its contents. One that follows the open frame is first
 * measured out of sight, so that it is shown together with its numbers. Until then it is the next
 * frame, and no other may be given. */
void tr_measurements_show(TrMeasurements *self, tr_decoded *frame);
const tr_decoded *tr_measurements_get_next_frame(TrMeasurements *self);

/* Call it before drawing. On a device that answers at once, it gives the profile a moment to
 * arrive, so that the plot moves together with the shape. A slower device is not waited for. */
void tr_measurements_catch_up(TrMeasurements *self);
