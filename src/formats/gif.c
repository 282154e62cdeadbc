/* GIF: a list of its frames, which are laid over each other as a viewer shows them. */
#include "base/memory.h"
#include "base/text.h"
#include "formats/common/colour.h"
#include "formats/gif_stream.h"
#include "formats/sniff.h"

#include <stdlib.h>

typedef struct {
    tr_rect area;
    uint64_t offset; /* of its descriptor */
    uint32_t colour_count;
    bool interlaced;
    bool has_transparency;
    uint8_t transparent;
    uint8_t disposal;
} gif_frame;

typedef struct {
    tr_image_info info;
    tr_gif_stream stream;
    tr_colour background;
    bool coloured;
    bool animated; /* it has a delay, or an application block such as the one for looping */
    tr_text comments;
    gif_frame *frames;
    uint32_t selected;
    tr_colour *canvas; /* as frame `next` finds it, so that playing forwards costs a frame a step */
    uint32_t next;
} gif_state;

static bool sniff_gif(const tr_head *head)
{
    return tr_head_has(head, 0, "GIF87a") || tr_head_has(head, 0, "GIF89a");
}

static uint32_t note_colours(gif_state *gif, const ColorMapObject *map, tr_colour colours[256])
{
    const uint32_t count = tr_gif_colours(map, colours);
    gif->coloured |= tr_palette_channels(colours, count) > 1;
    return count;
}

static const ColorMapObject *current_map(const GifFileType *file)
{
    return file->Image.ColorMap ? file->Image.ColorMap : file->SColorMap;
}

static bool read_extension(gif_state *gif, gif_frame *frame, tr_error *error)
{
    tr_gif_stream *stream = &gif->stream;
    int label;
    GifByteType *block;
    if (!tr_gif_check(stream, DGifGetExtension(stream->file, &label, &block), error))
        return false;
    gif->animated |= label == APPLICATION_EXT_FUNC_CODE;
    if (label == GRAPHICS_EXT_FUNC_CODE) {
        GraphicsControlBlock control;
        if (!block || DGifExtensionToGCB(TR_MIN(block[0], 4), block + 1, &control) != GIF_OK)
            return tr_fail_damaged(error, "GIF", "a frame's control block is too short");
        frame->disposal = (uint8_t)control.DisposalMode;
        frame->has_transparency = control.TransparentColor != NO_TRANSPARENT_COLOR;
        frame->transparent = (uint8_t)control.TransparentColor;
        gif->animated |= control.DelayTime > 0;
    }
    while (block) {
        if (label == COMMENT_EXT_FUNC_CODE)
            tr_text_printf(&gif->comments, "%.*s", block[0], (const char *)block + 1);
        if (!tr_gif_check(stream, DGifGetExtensionNext(stream->file, &block), error))
            return false;
    }
    if (label == COMMENT_EXT_FUNC_CODE)
        tr_text_append(&gif->comments, "\n");
    return tr_text_ok(&gif->comments, error);
}

static bool add_frame(tr_reader *reader, gif_frame *frame, tr_error *error)
{
    gif_state *gif = reader->state;
    tr_gif_stream *stream = &gif->stream;
    frame->offset = stream->cursor.position;
    if (!tr_gif_check(stream, DGifGetImageHeader(stream->file), error))
        return false;
    const GifImageDesc *image = &stream->file->Image;
    tr_colour colours[256];
    frame->colour_count = note_colours(gif, current_map(stream->file), colours);
    frame->area =
        (tr_rect){image->Left, image->Top, (uint32_t)image->Width, (uint32_t)image->Height};
    frame->interlaced = image->Interlace;
    const uint64_t start = stream->cursor.position;
    GifByteType *block;
    do {
        if (!tr_gif_check(stream, DGifGetCodeNext(stream->file, &block), error))
            return false;
    } while (block);
    if (tr_rect_area(frame->area) / TR_EXPANSION_LZW > stream->cursor.position - start)
        return tr_fail_damaged(error, "GIF", "a frame is larger than its bytes can hold");
    if (!tr_grow(&gif->frames, reader->frame_count, sizeof *frame, error))
        return false;
    gif->frames[reader->frame_count++] = *frame;
    *frame = (gif_frame){0};
    return true;
}

static bool describe(tr_reader *reader, tr_error *error)
{
    gif_state *gif = reader->state;
    tr_frame *frame = &reader->frame;
    if (reader->frame_count == 0)
        return tr_fail_damaged(error, "GIF", "it has no image");
    const tr_rect first = gif->frames[0].area;
    const uint64_t width =
        TR_MAX((uint32_t)gif->stream.file->SWidth, (uint32_t)first.x + first.width);
    const uint64_t height =
        TR_MAX((uint32_t)gif->stream.file->SHeight, (uint32_t)first.y + first.height);
    bool translucent = tr_rect_area(first) < width * height;
    for (uint32_t i = 0; i < reader->frame_count; i++)
        translucent |= gif->frames[i].has_transparency;
    if (!tr_frame_set_size(frame, width, height, 1, error))
        return false;
    tr_palette_describe((gif->coloured ? 3 : 1) + translucent, &frame->info);
    gif->info = frame->info;
    return tr_frame_check_expansion(frame, width * height * sizeof(tr_colour), reader->input.length,
                                    TR_EXPANSION_UNBOUNDED, error);
}

/* Some writers pad their blocks with zeros, which giflib would refuse. */
static bool next_record(tr_gif_stream *stream, GifRecordType *type, tr_error *error)
{
    for (uint8_t byte = 0; byte == 0;)
        if (!tr_cursor_byte(&stream->cursor, &byte, error))
            return false;
    stream->cursor.position--;
    return tr_gif_check(stream, DGifGetRecordType(stream->file, type), error);
}

static bool open_gif(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    gif_state *gif = reader->state;
    tr_gif_stream *stream = &gif->stream;
    if (!tr_gif_open(stream, &reader->input, error))
        return false;
    tr_colour colours[256] = {0};
    note_colours(gif, stream->file->SColorMap, colours);
    gif->background = colours[(uint8_t)stream->file->SBackGroundColor];
    gif->background.alpha = 0;
    reader->frame_count = 0;
    gif_frame frame = {0};
    for (GifRecordType type = UNDEFINED_RECORD_TYPE; type != TERMINATE_RECORD_TYPE;) {
        /* Some writers leave the end mark off a still image. */
        if (tr_cursor_at_end(&stream->cursor) && type == IMAGE_DESC_RECORD_TYPE &&
            reader->frame_count == 1 && !gif->animated)
            break;
        if (!tr_progress_check(progress, error) || !next_record(stream, &type, error) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(gif, &frame, error)) ||
            (type == IMAGE_DESC_RECORD_TYPE && !add_frame(reader, &frame, error)))
            return false;
    }
    return describe(reader, error);
}

static bool select_gif(tr_reader *reader, uint32_t index, tr_error *error)
{
    (void)error;
    gif_state *gif = reader->state;
    gif->selected = index;
    reader->frame.info = gif->info;
    if (index > 0)
        tr_image_info_add_note(&reader->frame.info, "drawn over the frames before it");
    return true;
}

/* An interlaced frame stores every eighth row from 0, then from 4, every fourth from 2, and the
 * odd. */
static size_t stored_row(const gif_frame *frame, size_t y)
{
    const size_t height = frame->area.height;
    if (!frame->interlaced)
        return y;
    if (y % 8 == 0)
        return y / 8;
    const size_t step = y % 2 ? 2 : y % 4 ? 4 : 8;
    return tr_divide_up(height, step) + y / step;
}

static tr_rect visible_area(const gif_state *gif, const gif_frame *frame)
{
    return tr_rect_intersect(frame->area, (tr_rect){0, 0, gif->info.width, gif->info.height});
}

static tr_colour *canvas_row(const gif_state *gif, tr_rect area, size_t y)
{
    return gif->canvas + ((size_t)area.y + y) * gif->info.width + area.x;
}

static void clear(gif_state *gif, tr_rect area)
{
    for (size_t y = 0; y < area.height; y++)
        tr_copy_strided(canvas_row(gif, area, y), sizeof(tr_colour), &gif->background, 0,
                        area.width, sizeof(tr_colour));
}

/* Draws the frame, into `pixels` too unless that is NULL, and leaves the canvas as the next frame
 * finds it. A transparent pixel of the first frame keeps its colour, since alpha is not measured.
 */
static bool paint(gif_state *gif, const gif_frame *frame, const tr_colour *colours,
                  const uint8_t *indices, uint8_t *pixels, tr_error *error)
{
    const tr_rect area = visible_area(gif, frame);
    const uint32_t channels = gif->info.channels;
    for (size_t y = 0; y < area.height; y++)
        for (size_t x = 0; x < area.width; x++) {
            const uint8_t index = indices[stored_row(frame, y) * frame->area.width + x];
            const bool transparent = frame->has_transparency && index == frame->transparent;
            if (transparent && frame != gif->frames)
                continue;
            if (!transparent && !tr_palette_check_index(index, frame->colour_count, error))
                return false;
            tr_colour colour = colours[index];
            colour.alpha = transparent ? 0 : UINT8_MAX;
            tr_colour *target = canvas_row(gif, area, y) + x;
            if (pixels)
                tr_colour_store(colour, channels,
                                pixels + (size_t)(target - gif->canvas) * channels);
            if (frame->disposal != DISPOSE_PREVIOUS)
                *target = colour;
        }
    if (frame->disposal == DISPOSE_BACKGROUND)
        clear(gif, area);
    return true;
}

static bool play_frame(const tr_reader *reader, uint8_t *pixels, tr_progress *progress,
                       tr_error *error)
{
    gif_state *gif = reader->state;
    const gif_frame *frame = &gif->frames[gif->next++];
    for (size_t i = 0; pixels && i < (size_t)gif->info.width * gif->info.height; i++)
        tr_colour_store(gif->canvas[i], gif->info.channels, pixels + i * gif->info.channels);
    if (tr_rect_is_empty(frame->area))
        return true;
    tr_colour colours[256] = {0};
    uint8_t *indices = tr_alloc(tr_rect_area(frame->area), 1, error);
    bool ok = indices && tr_gif_read_indices(&gif->stream, frame->offset, frame->area, indices,
                                             progress, error);
    if (ok) {
        tr_gif_colours(current_map(gif->stream.file), colours);
        ok = paint(gif, frame, colours, indices, pixels, error);
    }
    free(indices);
    return ok;
}

static bool read_gif(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    gif_state *gif = reader->state;
    const tr_rect whole = {0, 0, gif->info.width, gif->info.height};
    if (!gif->canvas)
        gif->canvas = tr_alloc(tr_rect_area(whole), sizeof *gif->canvas, error);
    if (!gif->canvas)
        return false;
    if (gif->next == 0 || gif->next > gif->selected) {
        clear(gif, whole);
        gif->next = 0;
    }
    bool ok = true;
    while (ok && gif->next < gif->selected)
        ok = tr_progress_step(rows->progress, gif->next, gif->selected, error) &&
             play_frame(reader, NULL, NULL, error);
    if (ok && play_frame(reader, rows->pixels, rows->progress, error))
        return true;
    gif->next = 0;
    return false;
}

static void close_gif(tr_reader *reader)
{
    gif_state *gif = reader->state;
    tr_gif_close(&gif->stream);
    tr_text_clear(&gif->comments);
    free(gif->frames);
    free(gif->canvas);
}

static bool header_gif(tr_reader *reader, tr_table *header, tr_error *error)
{
    (void)error;
    const gif_state *gif = reader->state;
    tr_header_add_lines(header, gif->comments.data ? gif->comments.data : "", "");
    return true;
}

const tr_format tr_format_gif = {
    .name = "gif",
    .state_size = sizeof(gif_state),
    .sniff = sniff_gif,
    .open = open_gif,
    .select = select_gif,
    .header = header_gif,
    .read = read_gif,
    .close = close_gif,
};
