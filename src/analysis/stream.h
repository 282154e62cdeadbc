/* Sums a frame while it is read, a band of rows on each core, so that it is never whole in memory
 * and each band is summed while it is still in the cache. */
#pragma once

#include "analysis/analysis.h"
#include "sources/source.h"

/* The host, reading from a source. It has only sums(), and only for exact jobs, whose sums do not
 * depend on how the rows are cut. */
typedef struct {
    tr_device device;
    const tr_source *source; /* NULL if the frame has to be read whole */
    tr_image header;         /* for the job: it has no pixels */
    uint32_t band_rows;      /* 0 if the source is scanned */

    /* What the reading has found. A sensor's limit can only be told from all of a frame. */
    uint64_t saturated;
    bool needs_whole_frame;
} tr_stream;

/* Whether a flattened measurement needs no more than the column and row sums of one rectangle. */
bool tr_can_stream(const tr_measurement *measurement);

/* Fills in a zeroed stream, which needs no closing. */
bool tr_stream_open(tr_stream *stream, tr_source *source, uint32_t frame, tr_error *error);
