/* One frame being read on another thread, for the loader. Reference-counted. */
#pragma once

#include "app/models/decoded.h"
#include "app/models/messages.h"

#include <gio/gio.h>

typedef struct {
    /* To fill in. The reading owns them. */
    GStrv paths; /* to open; or else a step within `sequence` */
    tr_load_options options;
    tr_sequence *sequence;
    tr_place place;
    bool again;           /* the frame on screen, with other options */
    tr_position position; /* where that is, since its number may then be another */
    bool ahead;           /* nobody has asked for it yet */

    char *name;
    tr_progress progress;

    /* The thread writes these, which are read once the loader has set `done`. */
    bool done;
    tr_decoded decoded;
    tr_error error;
    tr_error first_error; /* if the first file was passed over */
} tr_reading;

tr_reading *tr_reading_new(const char *path);
void tr_reading_unref(gpointer reading);

/* `finish` is called with `owner` and the reading. */
void tr_reading_start(tr_reading *job, gpointer owner, GAsyncReadyCallback finish);

/* Whether it gives, or will give, that frame as the file is now. */
bool tr_reading_serves(const tr_reading *job, tr_place place);

/* Tells the user of any file or frame that could not be read, and of the file's warnings. */
void tr_reading_report(const tr_reading *job, TrMessages *messages);

/* Whether it failed on one file, which may be a dump without a header. */
bool tr_reading_is_unrecognised(const tr_reading *job);
