/* The pixels of a PNG that is not interlaced, a band of rows at a time: one core inflates a band
 * while another unfilters the one before it. */
#pragma once

#include "formats/common/colour.h"
#include "formats/format.h"

typedef struct {
    uint32_t depth;
    uint32_t stored_channels;
    const tr_colour *palette; /* NULL unless the samples are indices */
    uint32_t palette_count;
    /* Gives the next part of the zlib stream, which lasts until the next call. It has a length of
     * 0 only after the end. */
    bool (*next_chunk_data)(void *context, uint8_t **bytes, uint32_t *length, tr_error *error);
    void *context;
} tr_png_stream;

/* Decodes the whole frame into `rows`, and reads the stream to its end. */
bool tr_png_read_bands(const tr_png_stream *stream, const tr_image_info *info, const tr_rows *rows,
                       tr_error *error);
