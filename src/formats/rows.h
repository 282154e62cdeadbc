/* Where the rows of a frame go as they are decoded. */
#pragma once

#include "base/progress.h"

/* A run of rows, and where they go. */
typedef struct {
    uint32_t first;
    uint32_t count;
    uint8_t *pixels;
    tr_progress *progress; /* for a frame that is decoded all at once; may be NULL */
} tr_rows;

/* For a frame that is not kept. A few threads may call the functions at once, each with its own
 * `thread`, which is below tr_thread_count(). Each row of the frame comes in one band. */
typedef struct {
    uint32_t rows; /* the most in a band */
    /* Memory for that thread's next band, or NULL on failure. */
    uint8_t *(*room)(void *context, uint32_t thread, tr_error *error);
    /* That memory now holds this band. */
    bool (*take)(void *context, uint32_t thread, const tr_rows *band, tr_error *error);
    void *context;
    tr_progress *progress; /* or NULL */
} tr_band_sink;
