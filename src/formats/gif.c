/* GIF: its blocks, and its frames laid over each other as a viewer shows them. */
#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/gif_lzw.h"
#include "formats/sniff.h"

#include <stdlib.h>

#define SCREEN_BYTES 13
#define DESCRIPTOR_BYTES 9

enum {
    BLOCK_EXTENSION = 0x21,
    BLOCK_IMAGE = 0x2c,
    BLOCK_END = 0x3b,
    EXTENSION_CONTROL = 0xf9,
    EXTENSION_APPLICATION = 0xff,
    FLAG_PALETTE = 0x80,
    FLAG_INTERLACED = 0x40,
    DISPOSE_TO_BACKGROUND = 2,
    DISPOSE_TO_PREVIOUS = 3,
};

typedef struct {
    uint64_t offset;
    uint32_t count;
} gif_palette;

typedef struct {
    tr_rect area;
    gif_palette palette;
    uint64_t offset; /* of the compressed indices */
    bool interlaced;
    bool has_transparency;
    uint8_t transparent;
    uint8_t disposal;
} gif_frame;

typedef struct {
    tr_image_info info;
    gif_palette palette;
    tr_colour background;
    bool coloured;
    bool animated; /* it has a delay, or an application block such as the one for looping */
    gif_frame *frames;
    uint32_t selected;
    tr_colour *canvas; /* as frame `next` finds it, so that playing forwards costs a frame a step */
    uint32_t next;
} gif_state;

static bool sniff_gif(const tr_head *head)
{
    return tr_head_has(head, 0, "GIF87a") || tr_head_has(head, 0, "GIF89a");
}

static bool load_palette(const tr_input *input, gif_palette palette, tr_colour colours[256],
                         tr_error *error)
{
    uint8_t bytes[3 * 256];
    if (!tr_input_read(input, palette.offset, bytes, 3 * (size_t)palette.count, error))
        return false;
    for (size_t i = 0; i < palette.count; i++)
        colours[i] = (tr_colour){bytes[3 * i], bytes[3 * i + 1], bytes[3 * i + 2], UINT8_MAX};
    return true;
}

/* Passes over the palette that `flags` may announce. */
static bool find_palette(gif_state *gif, tr_cursor *cursor, uint8_t flags, gif_palette *palette,
                         tr_colour colours[256], tr_error *error)
{
    if (!(flags & FLAG_PALETTE))
        return true;
    *palette = (gif_palette){cursor->position, 2U << (flags & 7)};
    cursor->position += 3 * (uint64_t)palette->count;
    if (!load_palette(cursor->input, *palette, colours, error))
        return false;
    gif->coloured |= tr_palette_channels(colours, palette->count) > 1;
    return true;
}

static bool skip_sub_blocks(tr_cursor *cursor, tr_error *error)
{
    for (uint8_t length; tr_cursor_byte(cursor, &length, error); cursor->position += length)
        if (length == 0)
            return true;
    return false;
}

static bool read_extension(gif_state *gif, tr_cursor *cursor, gif_frame *frame, tr_error *error)
{
    uint8_t label;
    uint8_t control[5];
    if (!tr_cursor_byte(cursor, &label, error))
        return false;
    gif->animated |= label == EXTENSION_APPLICATION;
    if (label == EXTENSION_CONTROL) {
        if (!tr_cursor_read(cursor, control, sizeof control, error))
            return false;
        cursor->position -= sizeof control;
        frame->disposal = control[1] >> 2 & 7;
        frame->has_transparency = control[1] & 1;
        frame->transparent = control[4];
        gif->animated |= tr_get_le(control + 2, 2) > 0;
    }
    return skip_sub_blocks(cursor, error);
}

static bool add_frame(tr_reader *reader, tr_cursor *cursor, gif_frame *frame, tr_error *error)
{
    gif_state *gif = reader->state;
    uint8_t bytes[DESCRIPTOR_BYTES];
    tr_colour colours[256];
    frame->palette = gif->palette;
    if (!tr_cursor_read(cursor, bytes, sizeof bytes, error) ||
        !find_palette(gif, cursor, bytes[8], &frame->palette, colours, error))
        return false;
    frame->area = (tr_rect){(int32_t)tr_get_le(bytes, 2), (int32_t)tr_get_le(bytes + 2, 2),
                            tr_get_le(bytes + 4, 2), tr_get_le(bytes + 6, 2)};
    frame->interlaced = bytes[8] & FLAG_INTERLACED;
    frame->offset = cursor->position++;
    if (!skip_sub_blocks(cursor, error))
        return false;
    if (tr_rect_area(frame->area) / TR_EXPANSION_LZW > cursor->position - frame->offset)
        return tr_fail_damaged(error, "GIF", "a frame is larger than its bytes can hold");
    if (!tr_grow(&gif->frames, reader->frame_count, sizeof *frame, error))
        return false;
    gif->frames[reader->frame_count++] = *frame;
    *frame = (gif_frame){0};
    return true;
}

static bool describe(tr_reader *reader, const uint8_t *screen, tr_error *error)
{
    gif_state *gif = reader->state;
    tr_frame *frame = &reader->frame;
    if (reader->frame_count == 0)
        return tr_fail_damaged(error, "GIF", "it has no image");
    const tr_rect first = gif->frames[0].area;
    const uint64_t width = TR_MAX(tr_get_le(screen + 6, 2), (uint32_t)first.x + first.width);
    const uint64_t height = TR_MAX(tr_get_le(screen + 8, 2), (uint32_t)first.y + first.height);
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

static bool open_gif(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    gif_state *gif = reader->state;
    tr_cursor cursor = {.input = &reader->input};
    uint8_t screen[SCREEN_BYTES];
    tr_colour colours[256] = {0};
    if (!tr_cursor_read(&cursor, screen, sizeof screen, error) ||
        !find_palette(gif, &cursor, screen[10], &gif->palette, colours, error))
        return false;
    gif->background = colours[screen[11]];
    gif->background.alpha = 0;
    reader->frame_count = 0;
    gif_frame frame = {0};
    for (uint8_t block = 0; block != BLOCK_END;) {
        /* Some writers leave the end mark off a still image. */
        if (tr_cursor_at_end(&cursor) && block == BLOCK_IMAGE && reader->frame_count == 1 &&
            !gif->animated)
            break;
        if (!tr_progress_check(progress, error) || !tr_cursor_byte(&cursor, &block, error) ||
            (block == BLOCK_EXTENSION && !read_extension(gif, &cursor, &frame, error)) ||
            (block == BLOCK_IMAGE && !add_frame(reader, &cursor, &frame, error)))
            return false;
        if (block != BLOCK_EXTENSION && block != BLOCK_IMAGE && block != BLOCK_END && block != 0)
            return tr_fail_damaged(error, "GIF", "it has a block of unknown type %u", block);
    }
    return describe(reader, screen, error);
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
            if (!transparent && !tr_palette_check_index(index, frame->palette.count, error))
                return false;
            tr_colour colour = colours[index];
            colour.alpha = transparent ? 0 : UINT8_MAX;
            tr_colour *target = canvas_row(gif, area, y) + x;
            if (pixels)
                tr_colour_store(colour, channels,
                                pixels + (size_t)(target - gif->canvas) * channels);
            if (frame->disposal != DISPOSE_TO_PREVIOUS)
                *target = colour;
        }
    if (frame->disposal == DISPOSE_TO_BACKGROUND)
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
    const size_t count = tr_rect_area(frame->area);
    uint8_t *indices = tr_alloc(count, 1, error);
    const bool ok =
        indices &&
        tr_gif_decompress(&reader->input, frame->offset, indices, count, progress, error) &&
        load_palette(&reader->input, frame->palette, colours, error) &&
        paint(gif, frame, colours, indices, pixels, error);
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
    free(gif->frames);
    free(gif->canvas);
}

const tr_format tr_format_gif = {
    .name = "gif",
    .state_size = sizeof(gif_state),
    .sniff = sniff_gif,
    .open = open_gif,
    .select = select_gif,
    .read = read_gif,
    .close = close_gif,
};
