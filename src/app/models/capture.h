/* Shows a camera's newest frame whenever the last has been measured, until something else is
 * opened. The camera runs as the document says. Frozen, its latest frames are a stack.
 *
 * Properties: name (NULL without a camera), counts (of frames, in words), status (why no frames
 * come, or their warnings; or NULL), frozen. Signals: changed::run, when it starts, stops, freezes
 * or goes on; changed::state, before the first frame of another exposure or gain. Read the fields
 * freely. */
#pragma once

#include "app/models/loader.h"

G_DECLARE_FINAL_TYPE(TrCapture, tr_capture, TR, CAPTURE, TrModel)

struct _TrCapture {
    TrModel parent;
    tr_camera *camera; /* or NULL */
    char *path, *name, *counts, *status;
    bool frozen;
    tr_camera_state state; /* as of the last frame */

    /* Private. */
    TrDocument *document;
    TrMeasurements *measurements;
    TrLoader *loader;
    TrMessages *messages;
    struct capture_job *job;
    tr_load_options options;
    tr_camera_place place;
    bool has_shown, is_new_run;
    uint64_t measured, counted;
    gint64 counted_at;
};

TrCapture *tr_capture_new(TrDocument *document, TrMeasurements *measurements, TrLoader *loader,
                          TrMessages *messages);

/* `path` is camera:ID. */
void tr_capture_start(TrCapture *self, const char *path, const tr_load_options *options);
void tr_capture_stop(TrCapture *self);
void tr_capture_freeze(TrCapture *self, bool frozen);
