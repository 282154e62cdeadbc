/* Frames without end, from a camera or from a watched file or folder. One thread at a time uses a
 * feed, and any may cancel it. */
#pragma once

#include "sources/watch.h"

typedef struct tr_feed tr_feed;

/* A frame, or else a sentence that says why none is coming. */
typedef struct {
    tr_image *image;  /* the caller's; NULL if there is no frame */
    const char *path; /* of what it is about; valid until the next call */
    uint64_t frame;   /* in its file, or since the camera was opened */
    tr_position position;
    int64_t time_ns;  /* since 1970: when the camera's frame arrived, or the file was written */
    uint64_t dropped; /* the frames passed over since the last one */
    char news[640];
} tr_feed_event;

/* A camera gives its newest frame, and a watch every frame. It never blocks. */
tr_feed *tr_feed_open(const char *path, const tr_load_options *options, bool skip_existing,
                      tr_error *error);

/* Accepts NULL. */
void tr_feed_close(tr_feed *feed);

/* Waits for an event. It fails if a camera cannot be started, and with TR_ERROR_CANCELLED. */
bool tr_feed_next(tr_feed *feed, tr_feed_event *event, tr_error *error);

/* Makes that call and every later one fail. It is safe in a signal handler too. */
void tr_feed_cancel(tr_feed *feed);
