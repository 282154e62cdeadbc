/* Records the camera to a stack, or a few of its frames as the dark frame.
 *
 * Property: progress (in words; NULL while nothing is recorded) */
#pragma once

#include "app/models/capture.h"
#include "app/models/named_files.h"

G_DECLARE_FINAL_TYPE(TrRecording, tr_recording, TR, RECORDING, TrModel)

TrRecording *tr_recording_new(TrCapture *capture, TrDocument *document, TrNamedFiles *named_files,
                              TrMessages *messages);

/* Records from now until it is stopped. Of a frozen camera, it writes the frames that are kept. */
void tr_recording_start(TrRecording *self, const char *path);

/* The file is kept among the user's data, since a saved analysis may name it. */
void tr_recording_take_dark(TrRecording *self);

/* The file is finished soon afterwards, and the program does not end before it is. */
void tr_recording_stop(TrRecording *self);
bool tr_recording_is_busy(TrRecording *self);
