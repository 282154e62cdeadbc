/* The scheduler for every frame in order. It goes through the chosen frames of some files on all
 * cores, holding only a few at a time, and hands them over in order. A frame that fails is handed
 * over with its error, and the others are still done. */
#pragma once

#include "analysis/evaluator.h"
#include "analysis/reading.h"
#include "sources/feed.h"

/* One frame of one file, and what came of it. The batch owns all of it. */
typedef struct {
    const char *path;
    uint32_t file, frame;
    uint32_t frame_count; /* of the file; 0 if that could not be opened */
    tr_position position;
    int64_t time_ns;  /* only from a feed; see tr_feed_event */
    uint64_t dropped; /* likewise */
    bool failed;
    tr_error error;
    double load_ms;
    tr_image *image;     /* if the batch only reads */
    tr_result **results; /* one for each measurement */
    tr_text *texts;      /* as many, and empty, for `prepare` to pass on to `take` */
} tr_batch_item;

typedef struct {
    const char *const *paths;
    uint32_t path_count;
    tr_load_options load;
    tr_frames frames;
    bool only_reads; /* each item then has its image, and no evaluator is needed */

    /* The measurements are flattened, and their files loaded. The automatic device for several
     * frames is the host, since each core then reduces what it has just decoded. */
    tr_evaluator *evaluator;
    const tr_measurement *measurements;
    uint32_t measurement_count;
    const char *device;
    tr_progress *progress; /* or NULL; only to cancel with */
    bool for_display;      /* as in tr_evaluation */

    /* Optional, and called on several threads at once. `work` gives the one result of an item in
     * place of the evaluator, and `prepare` follows either if it has succeeded. */
    tr_result *(*work)(void *context, tr_source *source, uint32_t frame, tr_error *error);
    void (*prepare)(void *context, tr_batch_item *item);

    /* Called in order, and on one thread at a time. False stops the batch, and is the last call. */
    bool (*take)(void *context, tr_batch_item *item);

    /* Only for a feed: says why no frames come, or that they do again. */
    void (*tell)(void *context, const char *path, const char *news);
    void *context;
} tr_batch;

/* Blocks until the batch is done or stopped. False if it could not start, or was cancelled. */
bool tr_batch_run(const tr_batch *batch, tr_error *error);

/* The same for the frames of a feed, in place of `paths` and `frames`. It calls neither `work` nor
 * `prepare`. */
bool tr_batch_run_feed(const tr_batch *batch, tr_feed *feed, tr_error *error);
