/* Our decoders of HDF5's chunks. An input is the filter (0 for LZ4, 1 for bitshuffle and 2 for
 * both), the size of an item, the items in a block, three bytes of decoded size, and the chunk. */
#include "fuzz.h"

#include "formats/common/input.h"
#include "formats/hdf5/chunks.h"

#include <string.h>

#define PREFIX_BYTES 6
#define MOST_DECODED_BYTES (1 << 20)

static uint8_t *decode(const uint8_t *data, size_t size, size_t bytes, uint8_t filling)
{
    uint8_t *decoded = malloc(bytes);
    require(decoded != NULL, "there is memory for the chunk");
    memset(decoded, filling, bytes);
    const tr_h5_chunk chunk = {data + PREFIX_BYTES, size - PREFIX_BYTES, decoded, bytes};
    tr_error error = {0};
    if (data[0] == 0 ? tr_h5_decode_lz4(chunk, &error)
                     : tr_h5_decode_bitshuffle(chunk, data[1], data[2], data[0] > 1, &error))
        return decoded;
    require_message(&error);
    free(decoded);
    return NULL;
}

void fuzz_chunk(uint8_t *data, size_t size)
{
    if (size < PREFIX_BYTES)
        return;
    const size_t bytes = TR_MAX(tr_get_be(data + 3, 3) % MOST_DECODED_BYTES, 1);
    uint8_t *exact = exact_copy(data, size);
    uint8_t *first = decode(exact, size, bytes, 0);
    uint8_t *second = first ? decode(exact, size, bytes, 0xff) : NULL;
    require(!first || (second && memcmp(first, second, bytes) == 0), "every byte is decoded");
    free(exact);
    free(first);
    free(second);
}
