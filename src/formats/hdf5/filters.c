#include "formats/hdf5/filters.h"

#include "formats/hdf5/chunks.h"

#include <lzf.h>

enum {
    FILTER_LZF = 32000,
    FILTER_LZ4 = 32004,
    FILTER_BITSHUFFLE = 32008
};

/* The places of bitshuffle's parameters, and the values of its last. */
enum {
    ITEM_SIZE = 2,
    BLOCK_ITEMS,
    COMPRESSION,
    PARAMETERS
};
enum {
    UNCOMPRESSED = 0,
    WITH_LZ4 = 2
};

/* The read in progress, which the lock guards. The library neither tells a filter how much it must
 * give nor checks what it gave, and would read past the end of a short chunk. */
static struct {
    size_t chunk_bytes;
    tr_error error;
} current;

static bool decode(H5Z_filter_t filter, size_t count, const unsigned *values, tr_h5_chunk chunk)
{
    if (filter == FILTER_LZ4)
        return tr_h5_decode_lz4(chunk, &current.error);
    if (filter == FILTER_LZF)
        return lzf_decompress(chunk.stored, (unsigned)chunk.stored_bytes, chunk.decoded,
                              (unsigned)chunk.decoded_bytes) == chunk.decoded_bytes ||
               tr_fail(&current.error, TR_ERROR_INPUT,
                       "a compressed chunk is damaged: LZF cannot decode it");
    unsigned given[PARAMETERS] = {0};
    for (size_t i = 0; i < TR_MIN(count, PARAMETERS); i++)
        given[i] = values[i];
    if (given[COMPRESSION] != UNCOMPRESSED && given[COMPRESSION] != WITH_LZ4)
        return tr_fail(&current.error, TR_ERROR_INPUT,
                       "bitshuffle is read with LZ4, and not with Zstandard or any other "
                       "compression; repack the file with h5repack -f GZIP=1");
    return tr_h5_decode_bitshuffle(chunk, given[ITEM_SIZE], given[BLOCK_ITEMS],
                                   given[COMPRESSION] == WITH_LZ4, &current.error);
}

static size_t run(H5Z_filter_t filter, size_t count, const unsigned *values, size_t bytes,
                  size_t *capacity, void **buffer)
{
    const tr_h5_chunk chunk = {*buffer, bytes, H5allocate_memory(current.chunk_bytes, false),
                               current.chunk_bytes};
    if (!chunk.decoded) {
        tr_error_set(&current.error, TR_ERROR_MEMORY, "out of memory");
        return 0;
    }
    const bool ok = decode(filter, count, values, chunk);
    H5free_memory(ok ? *buffer : chunk.decoded);
    if (!ok)
        return 0;
    *buffer = chunk.decoded;
    return *capacity = chunk.decoded_bytes;
}

/* A filter is not told its own number either. */
#define DEFINE_FILTER(name, filter)                                                                \
    static size_t name(unsigned flags, size_t count, const unsigned values[], size_t bytes,        \
                       size_t *capacity, void **buffer)                                            \
    {                                                                                              \
        return flags & H5Z_FLAG_REVERSE ? run(filter, count, values, bytes, capacity, buffer) : 0; \
    }

DEFINE_FILTER(run_lzf, FILTER_LZF)
DEFINE_FILTER(run_lz4, FILTER_LZ4)
DEFINE_FILTER(run_bitshuffle, FILTER_BITSHUFFLE)

static const H5Z_class2_t filters[] = {
    {H5Z_CLASS_T_VERS, FILTER_LZF, 0, 1, "LZF", NULL, NULL, run_lzf},
    {H5Z_CLASS_T_VERS, FILTER_LZ4, 0, 1, "LZ4", NULL, NULL, run_lz4},
    {H5Z_CLASS_T_VERS, FILTER_BITSHUFFLE, 0, 1, "bitshuffle", NULL, NULL, run_bitshuffle},
};

static const H5Z_class2_t *ours(H5Z_filter_t filter)
{
    for (size_t i = 0; i < TR_COUNT(filters); i++)
        if (filters[i].id == filter)
            return &filters[i];
    return NULL;
}

/* A file need not hold its filters' names. */
static const char *name_of(H5Z_filter_t filter, const char *stored)
{
    return filter == 307     ? "bzip2"
           : filter == 32001 ? "Blosc"
           : filter == 32013 ? "ZFP"
           : filter == 32015 ? "Zstandard"
           : filter == 32026 ? "Blosc2"
           : stored[0]       ? stored
                             : "unnamed";
}

bool tr_h5_check_filters(hid_t creation, tr_error *error)
{
    static bool registered;
    for (size_t i = 0; !registered && i < TR_COUNT(filters); i++)
        if (H5Zregister(&filters[i]) < 0)
            return tr_h5_fail(error);
    registered = true;
    bool keeps_size = true;
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name - 1, name, NULL);
        if (ours(filter) && !keeps_size)
            return tr_fail(error, TR_ERROR_INPUT,
                           "%s is read only where no filter but shuffle comes before it; repack "
                           "the file with h5repack -f GZIP=1",
                           ours(filter)->name);
        if (H5Zfilter_avail(filter) <= 0)
            return tr_fail(error, TR_ERROR_INPUT,
                           "it needs HDF5's filter %d (%s); install that plugin, or name its "
                           "folder in HDF5_PLUGIN_PATH",
                           filter, name_of(filter, name));
        keeps_size &= filter == H5Z_FILTER_SHUFFLE;
    }
    return true;
}

bool tr_h5_read_filtered(hid_t dataset, size_t chunk_bytes, hid_t type, hid_t memory, hid_t stored,
                         void *values, tr_error *error)
{
    current.chunk_bytes = chunk_bytes;
    current.error.kind = TR_ERROR_NONE;
    if (H5Dread(dataset, type, memory, stored, H5P_DEFAULT, values) >= 0)
        return true;
    if (current.error.kind == TR_ERROR_NONE)
        return tr_h5_fail(error);
    *error = current.error;
    return false;
}
