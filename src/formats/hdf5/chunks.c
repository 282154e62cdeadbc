/* A compressed chunk starts with its decoded size (8 bytes) and that of a block (4 bytes). Each
 * block follows its own stored size (4 bytes). All of these are big-endian. */
#include "formats/hdf5/chunks.h"

#include "base/memory.h"
#include "base/module.h"
#include "base/parallel.h"
#include "formats/common/input.h"

#include <lz4.h>
#include <string.h>

#define HEADER_BYTES 12
#define SIZE_BYTES 4
#define DEFAULT_BLOCK_BYTES 8192
#define LEAST_DEFAULT_BLOCK_ITEMS 128
/* Threads share a chunk as runs of blocks. */
#define MOST_RUNS 64
#define LEAST_RUN_BYTES ((size_t)1 << 18)

typedef struct {
    tr_h5_chunk chunk;
    bool has_lz4;
    size_t item_size; /* 0 if the bits are not shuffled */
    size_t block_bytes;
    size_t blocked_bytes; /* the decoded bytes after these are stored as they are */
    size_t run_bytes;
    size_t run_starts[MOST_RUNS]; /* in `stored` */
    atomic_bool failed;
    tr_error *error; /* written by the first run that fails */
} decoding;

static bool damaged(tr_error *error, const char *cause)
{
    return tr_fail(error, TR_ERROR_INPUT, "a compressed chunk is damaged: %s", cause);
}

/* Swaps bit j of byte i with bit i of byte j, by swapping ever larger squares. */
static inline uint64_t transpose_bits(uint64_t x)
{
    uint64_t swapped = (x ^ x >> 7) & UINT64_C(0x00aa00aa00aa00aa);
    x ^= swapped ^ swapped << 7;
    swapped = (x ^ x >> 14) & UINT64_C(0x0000cccc0000cccc);
    x ^= swapped ^ swapped << 14;
    swapped = (x ^ x >> 28) & UINT64_C(0x00000000f0f0f0f0);
    return x ^ swapped ^ swapped << 28;
}

/* A shuffled block has a row for each bit of an item, and each row has a bit for each item. */
static void unshuffle(const uint8_t *restrict rows, uint8_t *restrict items, size_t bytes,
                      size_t item_size)
{
    const size_t row_bytes = bytes / item_size / 8;
    memset(items, 0, bytes);
    for (size_t byte = 0; byte < item_size; byte++, rows += 8 * row_bytes)
        for (size_t group = 0; group < row_bytes; group++) {
            uint64_t square = 0;
#pragma GCC unroll 8
            for (size_t bit = 0; bit < 8; bit++)
                square |= (uint64_t)rows[bit * row_bytes + group] << 8 * bit;
            /* Most of a photon counter's bytes are 0. */
            if (square == 0)
                continue;
            square = transpose_bits(square);
#pragma GCC unroll 8
            for (size_t item = 0; item < 8; item++)
                items[(8 * group + item) * item_size + byte] = (uint8_t)(square >> 8 * item);
        }
}

/* Moves `*at` past the block. */
static bool decode_block(const decoding *job, size_t *at, uint8_t *to, size_t bytes,
                         uint8_t *scratch, tr_error *error)
{
    const uint8_t *from = job->chunk.stored + *at;
    const size_t stored = job->has_lz4 ? tr_get_be(from, SIZE_BYTES) : bytes;
    const size_t skipped = job->has_lz4 ? SIZE_BYTES : 0;
    uint8_t *expanded = job->item_size ? scratch : to;
    *at += skipped + stored;
    /* Only the plain LZ4 filter leaves a block as it is when it would not shrink. */
    if (!job->has_lz4 || (!job->item_size && stored == bytes))
        memcpy(expanded, from + skipped, bytes);
    else if (LZ4_decompress_safe((const char *)from + skipped, (char *)expanded, (int)stored,
                                 (int)bytes) != (int)bytes)
        return damaged(error, "LZ4 cannot decode it");
    if (job->item_size)
        unshuffle(expanded, to, bytes, job->item_size);
    return true;
}

static void decode_run(void *context, uint32_t run, uint32_t thread)
{
    (void)thread;
    decoding *job = context;
    tr_error error;
    uint8_t *scratch = tr_alloc(job->item_size ? job->block_bytes : 0, 1, &error);
    const size_t first = run * job->run_bytes;
    const size_t end = TR_MIN(first + job->run_bytes, job->blocked_bytes);
    bool ok = scratch != NULL;
    for (size_t done = first, at = job->run_starts[run]; ok && done < end; done += job->block_bytes)
        ok = decode_block(job, &at, job->chunk.decoded + done, TR_MIN(job->block_bytes, end - done),
                          scratch, &error);
    tr_module_free(scratch);
    if (!ok && !atomic_exchange(&job->failed, true))
        *job->error = error;
}

/* Checks that every block lies within the chunk, and moves `*at` past the last. */
static bool find_runs(decoding *job, size_t *at)
{
    const tr_h5_chunk *chunk = &job->chunk;
    for (size_t done = 0; done < job->blocked_bytes; done += job->block_bytes) {
        if (done % job->run_bytes == 0)
            job->run_starts[done / job->run_bytes] = *at;
        size_t stored = TR_MIN(job->block_bytes, job->blocked_bytes - done);
        if (job->has_lz4) {
            if (chunk->stored_bytes - *at < SIZE_BYTES)
                return false;
            stored = tr_get_be(chunk->stored + *at, SIZE_BYTES);
            *at += SIZE_BYTES;
        }
        if (stored > chunk->stored_bytes - *at || stored > INT32_MAX)
            return false;
        *at += stored;
    }
    return true;
}

static bool decode_blocks(decoding *job)
{
    const tr_h5_chunk *chunk = &job->chunk;
    const size_t rest = chunk->decoded_bytes - job->blocked_bytes;
    size_t at = job->has_lz4 ? HEADER_BYTES : 0;
    job->block_bytes = TR_MIN(job->block_bytes, TR_MAX(job->blocked_bytes, 1));
    if (job->block_bytes == 0 || job->block_bytes > LZ4_MAX_INPUT_SIZE)
        return damaged(job->error, "its blocks have an impossible size");
    job->run_bytes = tr_round_up(
        TR_MAX(tr_divide_up(job->blocked_bytes, MOST_RUNS), LEAST_RUN_BYTES), job->block_bytes);
    if (!find_runs(job, &at) || chunk->stored_bytes - at < rest)
        return damaged(job->error, "it is cut off");
    memcpy(chunk->decoded + job->blocked_bytes, chunk->stored + at, rest);
    tr_parallel_for((uint32_t)tr_divide_up(job->blocked_bytes, job->run_bytes), decode_run, job);
    return !job->failed;
}

static bool read_header(decoding *job)
{
    if (job->chunk.stored_bytes < HEADER_BYTES)
        return damaged(job->error, "it is cut off");
    job->block_bytes = tr_get_be(job->chunk.stored + 8, SIZE_BYTES);
    return tr_get_uint(job->chunk.stored, 8, true) == job->chunk.decoded_bytes ||
           damaged(job->error, "its size is not that of the dataset's chunks");
}

bool tr_h5_decode_lz4(tr_h5_chunk chunk, tr_error *error)
{
    decoding job = {
        .chunk = chunk, .has_lz4 = true, .blocked_bytes = chunk.decoded_bytes, .error = error};
    return read_header(&job) && decode_blocks(&job);
}

bool tr_h5_decode_bitshuffle(tr_h5_chunk chunk, uint32_t item_size, uint32_t block_items,
                             bool has_lz4, tr_error *error)
{
    if (item_size == 0 || chunk.decoded_bytes % item_size != 0)
        return damaged(error, "it does not hold whole values");
    /* Bits are shuffled among whole groups of eight items. */
    const size_t group = (size_t)8 * item_size;
    decoding job = {.chunk = chunk,
                    .has_lz4 = has_lz4,
                    .item_size = item_size,
                    .block_bytes = (size_t)block_items * item_size,
                    .blocked_bytes = chunk.decoded_bytes / group * group,
                    .error = error};
    if (has_lz4 && !read_header(&job))
        return false;
    if (job.block_bytes == 0)
        job.block_bytes = TR_MAX(DEFAULT_BLOCK_BYTES / group * group,
                                 (size_t)LEAST_DEFAULT_BLOCK_ITEMS * item_size);
    return job.block_bytes % group == 0 ? decode_blocks(&job)
                                        : damaged(error, "its blocks have an impossible size");
}
