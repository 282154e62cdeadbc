#include "formats/common/raster.h"

#include "base/memory.h"

#include <stdlib.h>

void tr_raster_describe(tr_raster *raster, tr_frame *frame)
{
    raster->row_samples = (uint64_t)frame->info.width * frame->info.channels;
    raster->height = frame->info.height;
    tr_encoding_describe(raster->encoding, &frame->info);
    frame->band_rows = 1;
}

bool tr_raster_read(const tr_raster *raster, const tr_input *input, const tr_rows *rows,
                    tr_error *error)
{
    const tr_encoding encoding = raster->encoding;
    const size_t stored_row = tr_encoding_bytes(encoding, raster->row_samples);
    const size_t held_row = raster->row_samples * tr_sample_size(tr_encoding_sample(encoding));
    const bool in_place = tr_encoding_is_direct(encoding);
    uint8_t *stored = in_place ? rows->pixels : tr_alloc(rows->count, stored_row, error);
    const bool ok = stored && tr_input_read(input, raster->offset + rows->first * stored_row,
                                            stored, rows->count * stored_row, error);
    for (size_t y = 0; ok && y < rows->count; y++)
        tr_unpack(encoding, stored + y * stored_row, raster->row_samples,
                  rows->pixels + y * held_row);
    if (!in_place)
        free(stored);
    return ok;
}
