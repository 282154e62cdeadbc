/* NumPy arrays. A last axis of 1, 3 or 4 after two others is colour; an axis before the rows counts
 * frames. Two or three such axes are named, by the rule in name_axes(). */
#include "base/memory.h"
#include "formats/common/named_axes.h"
#include "formats/common/raster.h"
#include "formats/sniff.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define MAGIC "\x93NUMPY"
#define HEADER_SIZE 4096
#define MOST_AXES 6
/* The memory for frames in Fortran order that are read ahead. A batch has this on each thread. */
#define READ_AHEAD_BYTES (UINT64_C(32) << 20)
/* Reading through a gap of this size costs as much as a system call to jump over it. */
#define WIDE_GAP_BYTES 2048

/* Neighbouring frames of an array in Fortran order, interleaved as they are in the file. */
typedef struct {
    uint8_t *stored;
    uint32_t first;
    uint32_t count;
} frame_group;

typedef struct {
    tr_raster raster; /* of the selected frame, if the order is C's */
    uint64_t offset;
    bool fortran_order;
    bool boolean;
    uint64_t shape[MOST_AXES];
    uint32_t axes;
    uint32_t frame_axes; /* those before the rows */
    uint32_t selected;
    bool has_read;
    frame_group group;
} npy_state;

static bool sniff_npy(const tr_head *head)
{
    return tr_head_has(head, 0, MAGIC);
}

/* The text after a key of the header's dictionary; "" if the key is missing. */
static const char *find_value(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return "";
    found += strlen(key);
    found += *found == '\'' || *found == '"';
    return found + strspn(found, ": ");
}

/* As '<u2': the byte order, the kind and the size. */
static bool parse_type(npy_state *npy, const char *text, tr_error *error)
{
    static const char kinds[] = "uifb";
    if (text[0] == '[')
        return tr_fail(error, TR_ERROR_INPUT, "the array holds records; save one field of it");
    if ((text[0] != '\'' && text[0] != '"') || !text[1] || !strchr("<>|=", text[1]) ||
        !isalpha((unsigned char)text[2]))
        return tr_fail_damaged(error, "NumPy", "its header gives no type");
    if (text[2] == 'c')
        return tr_fail(error, TR_ERROR_INPUT,
                       "the array is complex; save its abs() or its real part");
    const char *kind = strchr(kinds, text[2]);
    const unsigned long size = strtoul(text + 3, NULL, 10);
    npy->boolean = text[2] == 'b';
    if (kind && (size == 1 || (!npy->boolean && (size == 2 || size == 4 || size == 8)))) {
        npy->raster.encoding = (tr_encoding){
            npy->boolean ? TR_STORED_UNSIGNED : (tr_stored_kind)(kind - kinds), 8 * (uint32_t)size,
            text[1] == '>' || (text[1] == '=' && TR_HOST_IS_BIG_ENDIAN)};
        if (tr_encoding_is_valid(npy->raster.encoding))
            return true;
    }
    return tr_fail(error, TR_ERROR_INPUT,
                   "the array's type (%c) is not one of plain numbers of up to 64 bits; convert it "
                   "with astype(float)",
                   text[2]);
}

static bool parse_shape(npy_state *npy, const char *text, tr_error *error)
{
    if (*text++ != '(')
        return tr_fail_damaged(error, "NumPy", "its header gives no shape");
    for (text += strspn(text, " "); isdigit((unsigned char)*text); npy->axes++) {
        char *end;
        const uint64_t length = strtoull(text, &end, 10);
        if (npy->axes < MOST_AXES)
            npy->shape[npy->axes] = length;
        text = end + strspn(end, "L, ");
    }
    return *text == ')' || tr_fail_damaged(error, "NumPy", "its shape is not a list of sizes");
}

static bool read_header(tr_reader *reader, tr_error *error)
{
    npy_state *npy = reader->state;
    uint8_t start[12];
    char header[HEADER_SIZE] = "";
    if (!tr_input_read(&reader->input, 0, start, sizeof start, error))
        return false;
    if (start[6] < 1 || start[6] > 3)
        return tr_fail(error, TR_ERROR_INPUT, "version %u of the NumPy format is not read",
                       start[6]);
    const size_t length_bytes = start[6] == 1 ? 2 : 4;
    const uint32_t length = tr_get_le(start + 8, length_bytes);
    npy->offset = 8 + length_bytes + length;
    if (!tr_input_read(&reader->input, 8 + length_bytes, header, TR_MIN(length, sizeof header - 1),
                       error))
        return false;
    const char *order = find_value(header, "fortran_order");
    npy->fortran_order = strncmp(order, "True", 4) == 0;
    return parse_type(npy, find_value(header, "descr"), error) &&
           parse_shape(npy, find_value(header, "shape"), error) &&
           (npy->fortran_order || strncmp(order, "False", 5) == 0 ||
            tr_fail_damaged(error, "NumPy", "its header gives no order"));
}

static bool select_npy(tr_reader *reader, uint32_t index, tr_error *error)
{
    npy_state *npy = reader->state;
    tr_frame *frame = &reader->frame;
    const uint64_t last = npy->axes >= 3 && npy->axes <= MOST_AXES ? npy->shape[npy->axes - 1] : 0;
    const bool has_channels = last == 1 || last == 3 || last == 4;
    const uint32_t axes = npy->axes - has_channels;
    if (axes < 2 || axes > 2 + TR_STACK_AXES)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "the array is %" PRIu32
            "-dimensional; reshape it to (rows, columns), with up to three axes before those, and "
            "with or without a last axis of 3 or 4 colours",
            npy->axes);
    npy->frame_axes = axes - 2;
    uint64_t frames = 1;
    for (uint32_t i = 0; i < npy->frame_axes; i++)
        frames = tr_product(frames, npy->shape[i]);
    if (frames == 0 || frames > INT32_MAX)
        return tr_fail(error, TR_ERROR_INPUT, "the array has %" PRIu64 " frames", frames);
    if (!tr_frame_set_size(frame, npy->shape[axes - 1], npy->shape[axes - 2],
                           has_channels ? (uint32_t)last : 1, error))
        return false;
    reader->frame_count = (uint32_t)frames;
    tr_raster_describe(&npy->raster, frame);
    npy->raster.offset = npy->offset + index * tr_raster_bytes(&npy->raster);
    npy->selected = index;
    frame->band_rows = npy->fortran_order ? 0 : 1;
    if (npy->boolean)
        frame->info.full_scale = frame->info.bits = 1;
    if (frame->info.channels > 1)
        tr_image_info_add_note(&frame->info, "last axis taken as %s", last == 3 ? "RGB" : "RGBA");
    return true;
}

/* An array does not say what its axes are, so they are taken in ImageJ's order, t, z, c. Of two,
 * the second is the channel, unless the pixels have their colours already. */
static bool name_axes(tr_reader *reader, tr_error *error)
{
    const npy_state *npy = reader->state;
    const char *of_two = reader->frame.info.channels > 1 ? "tz" : "tc";
    return npy->frame_axes < 2 ||
           tr_declare_axes(reader, npy->frame_axes == 2 ? of_two : "tzc", npy->shape, error);
}

static bool open_npy(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    const npy_state *npy = reader->state;
    return read_header(reader, error) && select_npy(reader, 0, error) &&
           tr_input_require(&reader->input, npy->offset,
                            tr_product(tr_raster_bytes(&npy->raster), reader->frame_count),
                            error) &&
           name_axes(reader, error);
}

/* Frames are numbered in C's order whatever the file's, so that an array reads the same in both. */
static uint32_t fortran_place(const npy_state *npy, uint32_t frame)
{
    uint64_t place = 0, rest = frame;
    for (uint32_t i = npy->frame_axes; i-- > 0; rest /= npy->shape[i])
        place = place * npy->shape[i] + rest % npy->shape[i];
    return (uint32_t)place;
}

/* With several axes of frames, neighbours in that order lie apart among each pixel's samples. */
static bool gather_scattered(const tr_reader *reader, tr_cursor *cursor, frame_group frames,
                             uint8_t *to, tr_error *error)
{
    const npy_state *npy = reader->state;
    const size_t size = npy->raster.encoding.bits / 8;
    uint8_t *pixel = tr_alloc(reader->frame_count, size, error);
    bool ok = pixel != NULL;
    for (size_t y = 0; ok && y < reader->frame.info.height; y++) {
        ok = tr_cursor_read(cursor, pixel, size * reader->frame_count, error);
        for (uint32_t i = 0; i < frames.count; i++, to += size)
            memcpy(to, pixel + size * fortran_place(npy, frames.first + i), size);
    }
    free(pixel);
    return ok;
}

/* In Fortran order the frame varies fastest, then the row, the column and the channel. This reads
 * one column of the group's frames into `to`. */
static bool gather_column(const tr_reader *reader, tr_cursor *cursor, frame_group frames,
                          size_t column, uint8_t *to, tr_error *error)
{
    const npy_state *npy = reader->state;
    const size_t height = reader->frame.info.height;
    const size_t size = npy->raster.encoding.bits / 8;
    const size_t step = size * reader->frame_count;
    const size_t run = size * frames.count;
    cursor->position = npy->offset + column * height * step;
    if (npy->frame_axes > 1 && frames.count > 1)
        return gather_scattered(reader, cursor, frames, to, error);
    cursor->position += fortran_place(npy, frames.first) * size;
    if (run == step)
        return tr_cursor_read(cursor, to, height * run, error);
    for (size_t y = 0, start = cursor->position; y < height; y++) {
        cursor->position = start + y * step;
        if (!(step - run >= WIDE_GAP_BYTES
                  ? tr_input_read(&reader->input, cursor->position, to + y * run, run, error)
                  : tr_cursor_read(cursor, to + y * run, run, error)))
            return false;
    }
    return true;
}

/* One frame is spread over the whole file, and its neighbours cost little more to read with it. So
 * from the second frame that is asked for, they are read in groups. */
static bool load_group(const tr_reader *reader, tr_progress *progress, tr_error *error)
{
    npy_state *npy = reader->state;
    frame_group *group = &npy->group;
    const uint64_t frame_bytes = tr_raster_bytes(&npy->raster);
    const uint32_t most = (uint32_t)TR_MIN(READ_AHEAD_BYTES / frame_bytes, reader->frame_count);
    const bool is_first = !npy->has_read;
    npy->has_read = true;
    if (is_first || most < 2 || npy->selected - group->first < group->count)
        return true;
    if (!group->stored)
        group->stored = tr_alloc(most, frame_bytes, error);
    if (!group->stored)
        return false;
    group->first = npy->selected / most * most;
    group->count = TR_MIN(most, reader->frame_count - group->first);
    const size_t columns = npy->raster.row_samples;
    const size_t column_bytes = frame_bytes / columns * group->count;
    tr_cursor cursor = {.input = &reader->input};
    for (size_t column = 0; column < columns; column++)
        if (!tr_progress_step(progress, column, columns, error) ||
            !gather_column(reader, &cursor, *group, column, group->stored + column * column_bytes,
                           error)) {
            group->count = 0;
            return false;
        }
    return true;
}

static bool read_fortran_order(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const npy_state *npy = reader->state;
    const frame_group *group = &npy->group;
    const tr_image_info *info = &reader->frame.info;
    const size_t stored_size = npy->raster.encoding.bits / 8;
    const size_t size = tr_sample_size(info->sample);
    const size_t columns = npy->raster.row_samples;
    uint8_t *stored = tr_alloc(info->height, stored_size, error);
    uint8_t *samples = stored ? tr_alloc(info->height, size, error) : NULL;
    tr_cursor cursor = {.input = &reader->input};
    const frame_group alone = {.first = npy->selected, .count = 1};
    bool ok = samples && load_group(reader, rows->progress, error);
    for (size_t column = 0; ok && column < columns; column++) {
        if (group->count > 0) {
            const size_t first =
                column * info->height * group->count + npy->selected - group->first;
            tr_copy_strided(stored, stored_size, group->stored + first * stored_size,
                            group->count * stored_size, info->height, stored_size);
        } else {
            ok = tr_progress_step(rows->progress, column, columns, error) &&
                 gather_column(reader, &cursor, alone, column, stored, error);
        }
        tr_unpack(npy->raster.encoding, stored, info->height, samples);
        const size_t place = column % info->width * info->channels + column / info->width;
        tr_copy_strided(rows->pixels + place * size, tr_row_bytes(info), samples, size,
                        info->height, size);
    }
    free(stored);
    free(samples);
    return ok;
}

static bool read_npy(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const npy_state *npy = reader->state;
    if (!(npy->fortran_order ? read_fortran_order(reader, rows, error)
                             : tr_raster_read(&npy->raster, &reader->input, rows, error)))
        return false;
    /* NumPy takes any byte but 0 as True, and Pillow's bitmaps hold 255. */
    for (size_t i = 0; npy->boolean && i < npy->raster.row_samples * rows->count; i++)
        rows->pixels[i] = rows->pixels[i] != 0;
    return true;
}

static void close_npy(tr_reader *reader)
{
    free(((npy_state *)reader->state)->group.stored);
}

const tr_format tr_format_npy = {
    .name = "npy",
    .state_size = sizeof(npy_state),
    .sniff = sniff_npy,
    .open = open_npy,
    .select = select_npy,
    .read = read_npy,
    .close = close_npy,
};
