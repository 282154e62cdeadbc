#include "formats/stb.h"

#include "base/memory.h"
#include "formats/common/inflate.h"

#include <stb_image.h>
#include <stdlib.h>

/* Some encoders compress a little more than the rows. */
#define INFLATE_SLACK 65536

typedef struct {
    const tr_stb_request *request;
    tr_cursor cursor;
    bool started;
    bool failed;
    tr_error *error;
} stream;

/* stb_image gives its inflate no context. */
static _Thread_local stream *current;

/* A PNG is read, inflated and unfiltered in turn; other formats decode as they read. */
static bool report(stream *from, uint64_t done, uint64_t total)
{
    from->failed =
        from->failed || !tr_progress_step(from->request->progress, done, total, from->error);
    return !from->failed;
}

static int read_bytes(void *user, char *bytes, int size)
{
    stream *from = user;
    tr_cursor *cursor = &from->cursor;
    const uint64_t length = cursor->input->length;
    if (size <= 0 ||
        !report(from, cursor->position, from->request->inflated_bytes ? 5 * length : length))
        return 0;
    if (!from->started && from->request->header) {
        from->started = true;
        memcpy(bytes, from->request->header, from->request->header_bytes);
        return (int)from->request->header_bytes;
    }
    /* stb_image asks only when it needs a byte, and would take zeros for an answer. */
    const size_t count =
        tr_cursor_at_end(cursor) ? 1 : TR_MIN((size_t)size, length - cursor->position);
    from->failed = !tr_cursor_read(cursor, bytes, count, from->error);
    return from->failed ? 0 : (int)count;
}

static void skip_bytes(void *user, int count)
{
    ((stream *)user)->cursor.position += (uint64_t)count;
}

static int at_end(void *user)
{
    const stream *from = user;
    return from->failed || tr_cursor_at_end(&from->cursor);
}

static bool inflate_rows(const tr_inflation *job, tr_error *error)
{
    size_t filled;
    return tr_inflate(job, &filled, error) &&
           (filled == job->room ||
            tr_fail_damaged(error, "PNG",
                            "its pixels do not decompress to the size in its header"));
}

/* Stands in for stb_image's own inflate, which is slower, ignores the checksum and has no bound. */
char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size,
                                                   int *outlen, int parse_header)
{
    (void)initial_size;
    (void)parse_header;
    const size_t expected = current->request->inflated_bytes;
    char *bytes = current->failed ? NULL : tr_resize(NULL, expected, 1, current->error);
    const tr_inflation job = {.packed = buffer,
                              .packed_bytes = (size_t)len,
                              .bytes = bytes,
                              .room = expected,
                              .spare = INFLATE_SLACK};
    current->failed = !bytes || !inflate_rows(&job, current->error);
    if (!report(current, 3, 5)) {
        free(bytes);
        return NULL;
    }
    *outlen = (int)expected;
    return bytes;
}

static void explain_failure(tr_error *error)
{
    const char *reason = stbi_failure_reason();
    if (reason && strcmp(reason, "Out of memory") == 0)
        tr_error_set(error, TR_ERROR_MEMORY, "out of memory");
    else
        tr_error_set(error, TR_ERROR_INPUT, "the file is damaged or of an unsupported kind (%s)",
                     reason && reason[0] ? reason : "no cause given");
}

uint8_t *tr_stb_decode(const tr_stb_request *request, tr_error *error)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    stream from = {.request = request,
                   .cursor = {.input = request->input, .position = request->offset},
                   .error = error};
    const int wanted = (int)request->channels;
    int width = 0;
    int height = 0;
    int channels;
    current = &from;
    uint8_t *pixels =
        request->sixteen_bits
            ? (uint8_t *)stbi_load_16_from_callbacks(&callbacks, &from, &width, &height, &channels,
                                                     wanted)
            : stbi_load_from_callbacks(&callbacks, &from, &width, &height, &channels, wanted);
    current = NULL;
    if (pixels && !from.failed && (uint32_t)width == request->width &&
        (uint32_t)height == request->height)
        return pixels;
    if (!from.failed && pixels)
        tr_error_set(error, TR_ERROR_INPUT, "the file is damaged: it gives two different sizes");
    else if (!from.failed)
        explain_failure(error);
    free(pixels);
    return NULL;
}

bool tr_stb_deliver(uint8_t *pixels, const tr_reader *reader, const tr_rows *rows)
{
    if (!pixels)
        return false;
    memcpy(rows->pixels, pixels, tr_row_bytes(&reader->frame.info) * rows->count);
    free(pixels);
    return true;
}
