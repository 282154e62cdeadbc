/* Sums a frame while it is read, a band of rows on each core, so that it is never whole in memory
 * and each band is summed while it is still in the cache. */
#pragma once

#include "backends/device.h"
#include "sources/source.h"

/* The host, reading from a source whose rows are prepared. It has only sums(), and only for exact
 * jobs, whose sums do not depend on how the rows are cut. The job's image need have no pixels. */
typedef struct {
    tr_device device;
    const tr_source *source;
    uint32_t band_rows;
} tr_stream;

void tr_stream_init(tr_stream *stream, const tr_source *source, uint32_t band_rows);
