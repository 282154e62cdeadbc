#include "formats/common/gzip.h"

#include <zlib.h>

#define GZIP_WRAPPER 16

static bool find_member(const tr_input *input, uint64_t offset, bool *found, tr_error *error)
{
    return tr_input_has(input, offset, "\x1f\x8b\x08", 3, found, error);
}

static bool inflate_member(z_stream *stream, tr_cursor *cursor, tr_input *contents,
                           tr_progress *progress, tr_error *error)
{
    for (int status = Z_OK; status != Z_STREAM_END;) {
        if (!tr_progress_step(progress, cursor->position, cursor->input->length, error) ||
            (stream->avail_in == 0 && !tr_cursor_fill(cursor, error)))
            return false;
        if (stream->avail_in == 0) {
            stream->next_in = cursor->buffer;
            stream->avail_in = (uInt)cursor->buffer_length;
        }
        uint8_t buffer[65536];
        stream->next_out = buffer;
        stream->avail_out = sizeof buffer;
        status = inflate(stream, Z_NO_FLUSH);
        cursor->position = cursor->buffer_start + cursor->buffer_length - stream->avail_in;
        if (status == Z_MEM_ERROR)
            return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
        if (status != Z_OK && status != Z_STREAM_END)
            return tr_fail(error, TR_ERROR_INPUT, "the gzip file is damaged: %s",
                           stream->msg ? stream->msg : zError(status));
        if (!tr_input_append(contents, buffer, sizeof buffer - stream->avail_out, error))
            return false;
    }
    inflateReset(stream);
    return true;
}

bool tr_gunzip(tr_input *input, tr_progress *progress, tr_error *error)
{
    bool more;
    if (!find_member(input, 0, &more, error))
        return false;
    if (!more || input->length < 3)
        return true;
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    tr_input contents = tr_input_from_memory(NULL, 0);
    tr_cursor cursor = {.input = input};
    bool ok = true;
    while (ok && more)
        ok = inflate_member(&stream, &cursor, &contents, progress, error) &&
             find_member(input, cursor.position, &more, error);
    ok = tr_input_check_unchanged(input, error) && ok;
    inflateEnd(&stream);
    tr_input_close(input);
    *input = contents;
    return ok;
}
