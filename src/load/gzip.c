#include "load/gzip.h"

#include <string.h>
#include <zlib.h>

#define GZIP_WRAPPER 16

static bool member_starts_at(const tr_input *input, uint64_t offset)
{
    uint8_t magic[3];
    tr_error ignored;
    return tr_input_read(input, offset, magic, sizeof magic, &ignored) &&
           memcmp(magic, "\x1f\x8b\x08", sizeof magic) == 0;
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
    if (!member_starts_at(input, 0))
        return true;
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    tr_input contents = tr_input_from_memory(NULL, 0);
    tr_cursor cursor = {.input = input};
    bool ok = true;
    while (ok && member_starts_at(input, cursor.position))
        ok = inflate_member(&stream, &cursor, &contents, progress, error);
    inflateEnd(&stream);
    tr_input_close(input);
    *input = contents;
    return ok;
}
