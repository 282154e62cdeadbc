#include "formats/gif_stream.h"

#define MOST_CODES 4096

static int read_bytes(GifFileType *file, GifByteType *bytes, int count)
{
    tr_gif_stream *stream = file->UserData;
    if (tr_cursor_read(&stream->cursor, bytes, (size_t)count, &stream->read_error))
        return count;
    stream->read_failed = true;
    return 0;
}

static bool fail(tr_gif_stream *stream, int code, tr_error *error)
{
    if (stream->read_failed) {
        stream->read_failed = false;
        *error = stream->read_error;
        return false;
    }
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    const char *cause = GifErrorString(code);
    return tr_fail_damaged(error, "GIF", "%s", cause ? cause : "a block is malformed");
}

bool tr_gif_check(tr_gif_stream *stream, int status, tr_error *error)
{
    return (status == GIF_OK && !stream->read_failed) || fail(stream, stream->file->Error, error);
}

bool tr_gif_open(tr_gif_stream *stream, const tr_input *input, tr_error *error)
{
    int code = 0;
    stream->cursor.input = input;
    stream->file = DGifOpen(stream, read_bytes, &code);
    return stream->file || fail(stream, code, error);
}

void tr_gif_close(tr_gif_stream *stream)
{
    if (stream->file)
        DGifCloseFile(stream->file, NULL);
}

uint32_t tr_gif_colours(const ColorMapObject *map, tr_colour colours[256])
{
    const uint32_t count = map ? (uint32_t)map->ColorCount : 0;
    for (uint32_t i = 0; i < count; i++) {
        const GifColorType colour = map->Colors[i];
        colours[i] = (tr_colour){colour.Red, colour.Green, colour.Blue, UINT8_MAX};
    }
    return count;
}

/* Unlike DGifGetImageDesc(), this keeps no record of the frame, so memory does not grow. */
static bool start_frame(tr_gif_stream *stream, uint64_t offset, tr_error *error)
{
    stream->cursor.position = offset;
    return tr_gif_check(stream, DGifGetImageHeader(stream->file), error);
}

/* giflib makes pixels up for a code that is not yet defined, so the codes are counted first. */
static bool check_codes(tr_gif_stream *stream, tr_progress *progress, tr_error *error)
{
    const uint64_t count =
        (uint64_t)stream->file->Image.Width * (uint64_t)stream->file->Image.Height;
    uint8_t index_bits; /* the last byte of the descriptor */
    stream->cursor.position--;
    if (!tr_cursor_byte(&stream->cursor, &index_bits, error))
        return false;
    if (index_bits == 0)
        return tr_fail_damaged(error, "GIF", "a frame has indices of 0 bits");
    const int clear = 1 << index_bits;
    uint16_t lengths[MOST_CODES];
    int newest = clear + 1;
    for (uint64_t done = 0, codes = 0; done < count; codes++) {
        int code;
        if ((codes % MOST_CODES == 0 && !tr_progress_step(progress, done, 2 * count, error)) ||
            !tr_gif_check(stream, DGifGetLZCodes(stream->file, &code), error))
            return false;
        if (code < 0)
            return tr_fail_damaged(error, "GIF", "a frame ends before its last pixel");
        if (code > newest)
            return tr_fail_damaged(error, "GIF", "a frame has a code that stands for nothing");
        if (code == clear) {
            newest = clear + 1;
            continue;
        }
        const uint16_t length = code < clear ? 1 : lengths[code];
        if (newest + 1 < MOST_CODES)
            lengths[++newest] = length + 1;
        done += length;
    }
    return true;
}

bool tr_gif_read_indices(tr_gif_stream *stream, uint64_t offset, tr_rect area, uint8_t *indices,
                         tr_progress *progress, tr_error *error)
{
    if (!start_frame(stream, offset, error) || !check_codes(stream, progress, error) ||
        !start_frame(stream, offset, error))
        return false;
    const int width = stream->file->Image.Width;
    const size_t height = (size_t)stream->file->Image.Height;
    if ((uint32_t)width != area.width || height != area.height)
        return tr_fail(error, TR_ERROR_INPUT, "the file changed while it was read");
    for (size_t y = 0; y < height; y++)
        if (!tr_progress_step(progress, height + y, 2 * height, error) ||
            !tr_gif_check(stream, DGifGetLine(stream->file, indices + y * (size_t)width, width),
                          error))
            return false;
    return true;
}
