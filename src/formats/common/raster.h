/* Uncompressed rows at known offsets: the pixels of raw, npy and binary PNM files. */
#pragma once

#include "formats/format.h"

typedef struct {
    uint64_t offset;
    tr_encoding encoding;
    uint64_t row_samples; /* each row starts on a whole byte */
    uint32_t height;
} tr_raster;

/* Lays the raster out for a frame whose size is set, and describes the frame's samples. */
void tr_raster_describe(tr_raster *raster, tr_frame *frame);

static inline uint64_t tr_raster_bytes(const tr_raster *raster)
{
    return tr_encoding_bytes(raster->encoding, raster->row_samples) * raster->height;
}

/* Writes the rows as samples of the type tr_encoding_sample(). */
bool tr_raster_read(const tr_raster *raster, const tr_input *input, const tr_rows *rows,
                    tr_error *error);
