#include "formats/common/inflate.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <limits.h>

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WRAPPER 16

/* For a stream that is longer than its room, which only zlib can read without keeping it all. */
static bool inflate_in_steps(const tr_inflation *job, size_t *filled, tr_error *error)
{
    z_stream stream = {.next_in = job->packed};
    int status = inflateInit2(&stream, MAX_WBITS + (job->gzip ? GZIP_WRAPPER : 0));
    const size_t most = job->room + job->spare;
    uint8_t dropped[4096];
    while (status == Z_OK && stream.total_out <= most) {
        const bool kept = stream.total_out < job->room;
        stream.avail_in = (uInt)TR_MIN(job->packed_bytes - stream.total_in, UINT_MAX);
        stream.next_out = kept ? (uint8_t *)job->bytes + stream.total_out : dropped;
        stream.avail_out =
            (uInt)(kept ? TR_MIN(job->room - stream.total_out, UINT_MAX) : sizeof dropped);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    const bool whole = status == Z_STREAM_END && stream.total_out <= most;
    *filled = whole ? TR_MIN(stream.total_out, job->room) : 0;
    inflateEnd(&stream);
    return status != Z_MEM_ERROR || tr_fail(error, TR_ERROR_MEMORY, "out of memory");
}

bool tr_inflate(const tr_inflation *job, size_t *filled, tr_error *error)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    const enum libdeflate_result result =
        (job->gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
            inflater, job->packed, job->packed_bytes, job->bytes, job->room, filled);
    libdeflate_free_decompressor(inflater);
    if (result != LIBDEFLATE_SUCCESS)
        *filled = 0;
    /* Short of room, libdeflate leaves the bytes undefined and the checksum unread. */
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
        return true;
    return inflate_in_steps(job, filled, error);
}
