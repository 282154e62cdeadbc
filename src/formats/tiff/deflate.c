/* Deflate chunks and their predictors. libtiff takes a stream that is longer than its chunk, as a
 * damaged one often is, without its checksum, and with libdeflate leaves the chunk's end unwritten.
 */
#include "formats/tiff/layout.h"

#include "base/memory.h"
#include "formats/common/inflate.h"

#include <stdlib.h>

#define ADD_ALONG(type)                                                                            \
    for (size_t i = stride; i < count; i++)                                                        \
    ((type *)row)[i] += ((type *)row)[i - stride]

/* Each sample is stored as its difference from the one `stride` before. */
static void add_differences(void *row, size_t count, size_t size, size_t stride)
{
    if (size == 1)
        ADD_ALONG(uint8_t);
    else if (size == 2)
        ADD_ALONG(uint16_t);
    else if (size == 4)
        ADD_ALONG(uint32_t);
    else
        ADD_ALONG(uint64_t);
}

/* Leaves the samples in the host's order. */
static bool undo_predictor(const tr_tiff_layout *layout, bool swapped, uint8_t *bytes, size_t rows,
                           tr_error *error)
{
    const size_t size = layout->encoding.bits / 8;
    const size_t count = layout->chunk_row_bytes / size;
    const size_t stride = layout->planar ? 1 : layout->samples;
    if (layout->predictor == PREDICTOR_HORIZONTAL) {
        if (swapped)
            tr_swap_bytes(bytes, rows * count, size);
        for (size_t y = 0; y < rows; y++)
            add_differences(bytes + y * layout->chunk_row_bytes, count, size, stride);
        return true;
    }
    /* A row of floats has the highest byte of each first, then the next, and is differenced so. */
    uint8_t *planes = tr_alloc(count, size, error);
    for (size_t y = 0; planes && y < rows; y++, bytes += layout->chunk_row_bytes) {
        add_differences(memcpy(planes, bytes, count * size), count * size, 1, stride);
        for (size_t plane = 0; plane < size; plane++)
            tr_copy_strided(bytes + (TR_HOST_IS_BIG_ENDIAN ? plane : size - 1 - plane), size,
                            planes + plane * count, 1, count, 1);
    }
    const bool ok = planes != NULL;
    free(planes);
    return ok;
}

bool tr_tiff_inflate(const tr_tiff_layout *layout, const tr_tiff_handle *handle, uint32_t index,
                     uint32_t rows, uint8_t *bytes, tr_error *error)
{
    TIFF *tiff = handle->tiff;
    const size_t stored = TIFFGetStrileByteCount(tiff, index);
    uint8_t *packed = tr_resize(NULL, stored, 1, error);
    bool ok = packed &&
              tr_input_read(handle->input, TIFFGetStrileOffset(tiff, index), packed, stored, error);
    if (ok && tr_tiff_short(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB)
        TIFFReverseBits(packed, (tmsize_t)stored);
    /* Some writers fill the last strip up to RowsPerStrip, even where that exceeds the image. */
    const tr_inflation job = {.packed = packed,
                              .packed_bytes = stored,
                              .bytes = bytes,
                              .room = rows * layout->chunk_row_bytes,
                              .spare = stored * TR_EXPANSION_DEFLATE};
    size_t filled = 0;
    ok = ok && tr_inflate(&job, &filled, error);
    free(packed);
    if (ok && filled < job.room)
        return tr_fail_damaged(error, "TIFF", "%s %u of its pixels does not decompress",
                               layout->tiled ? "tile" : "strip", index);
    return ok && (layout->predictor == PREDICTOR_NONE ||
                  undo_predictor(layout, TIFFIsByteSwapped(tiff), bytes, rows, error));
}
