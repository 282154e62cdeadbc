/* Decodes the compressed chunks that X-ray detectors write. This needs nothing of HDF5 itself. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *stored;
    size_t stored_bytes;
    uint8_t *decoded;
    size_t decoded_bytes; /* what the dataset needs: a chunk that holds more or less is an error */
} tr_h5_chunk;

/* HDF5's filter 32004. */
bool tr_h5_decode_lz4(tr_h5_chunk chunk, tr_error *error);

/* HDF5's filter 32008. `block_items` is the filter's parameter, and 0 stands for its default. */
bool tr_h5_decode_bitshuffle(tr_h5_chunk chunk, uint32_t item_size, uint32_t block_items,
                             bool has_lz4, tr_error *error);
