/* The module for OpenEXR: one layer's data window as floats, with the light that they stand for. */
#include "base/module.h"
#include "formats/exr/headers.h"
#include "formats/exr/layers.h"
#include "formats/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Each band reads the file's tables again. */
#define MOST_BANDS 64

typedef struct {
    tr_exr_entries all;
    tr_exr_image image;
    char chroma_layer[256];
} exr_state;

/* What the library's callbacks need during one call. */
typedef struct {
    tr_cursor cursor;
    void *target;
    tr_error *error;
} exr_call;

static bool read_bytes(void *context, uint64_t offset, void *bytes, size_t length)
{
    exr_call *call = context;
    call->cursor.position = offset;
    return length < sizeof call->cursor.buffer
               ? tr_cursor_read(&call->cursor, bytes, length, call->error)
               : tr_input_read(call->cursor.input, offset, bytes, length, call->error);
}

static void report(void *context, bool out_of_memory, const char *message)
{
    const exr_call *call = context;
    const char *after_name = strstr(message, "\"\". ");
    if (out_of_memory)
        tr_error_set(call->error, TR_ERROR_MEMORY, "out of memory");
    else
        tr_error_set(call->error, TR_ERROR_INPUT, "the OpenEXR file is damaged or unfinished: %s",
                     after_name ? after_name + 4 : message);
}

/* These last until the end of the block that they are made in. */
#define FILE_OF(reader, target, error)                                                             \
    (&(tr_exr_file){&(exr_call){{.input = &(reader)->input}, target, error}, read_bytes, report})

static bool add_channel(void *context, const tr_exr_channel *channel, const char *part_name,
                        const char *name)
{
    const exr_call *call = context;
    return tr_exr_entries_add(call->target, channel, part_name, name, call->error);
}

static bool check_layer(const tr_exr_layer *layer, tr_error *error)
{
    const tr_exr_part *part = &layer->channels[0]->stored.part;
    if (part->is_deep)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this is deep data, with many samples in a pixel; flatten it first");
    if (layer->has_chroma && part->index > 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "luminance-chroma is read only from a file's first part; measure its "
                       "luminance with --dataset %s",
                       layer->channels[0]->name);
    for (uint32_t i = 0; i < layer->count; i++)
        if (layer->channels[i]->stored.is_subsampled && !(layer->has_chroma && (i == 1 || i == 2)))
            return tr_fail(error, TR_ERROR_INPUT,
                           "the channel %s is subsampled, so it has no value in most pixels",
                           layer->channels[i]->name);
    return true;
}

static bool describe_light(const tr_exr_part *part, tr_image_info *info, tr_error *error)
{
    const float *xy = part->chromaticities;
    if (isfinite(part->white_luminance) && part->white_luminance > 0)
        info->white_luminance = part->white_luminance;
    if (!part->has_chromaticities || info->channels < 3)
        return true;
    info->primaries =
        (tr_primaries){{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}};
    double weights[3];
    return tr_primaries_luminance(&info->primaries, weights) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its chromaticities do not span a colour space; --as-stored ignores them");
}

static tr_encoding take_layer(exr_state *exr, const tr_exr_layer *layer)
{
    const tr_exr_entry *first = layer->channels[0];
    tr_encoding encoding = {.kind = TR_STORED_UNSIGNED};
    exr->image = (tr_exr_image){.part = first->stored.part, .channels = layer->count};
    for (uint32_t i = 0; i < layer->count; i++) {
        exr->image.names[i] = layer->channels[i]->own;
        encoding.bits = TR_MAX(encoding.bits, layer->channels[i]->stored.bits);
        if (!layer->channels[i]->stored.is_integer || layer->has_chroma)
            encoding.kind = TR_STORED_FLOAT;
    }
    exr->image.as_integers = encoding.kind == TR_STORED_UNSIGNED;
    snprintf(exr->chroma_layer, sizeof exr->chroma_layer, "%.*s",
             (int)TR_MAX(first->suffix - first->own - 1, 0), first->own);
    exr->image.chroma_layer = layer->has_chroma ? exr->chroma_layer : NULL;
    return encoding;
}

static void add_notes(const exr_state *exr, const tr_exr_layer *layer, tr_image_info *info)
{
    const tr_exr_part *part = &exr->image.part;
    if (layer->name[0])
        tr_image_info_add_note(info, "dataset %s", layer->name);
    if (exr->all.count > layer->count)
        tr_image_info_add_note(info, "%" PRIu32 " of %" PRIu32 " channels read (see --dataset)",
                               layer->count, exr->all.count);
    if (layer->has_chroma)
        tr_image_info_add_note(info, "luminance-chroma converted to RGB");
    if (part->left != 0 || part->top != 0)
        tr_image_info_add_note(info, "the data window starts at %" PRId32 ", %" PRId32, part->left,
                               part->top);
}

static bool open_exr(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    exr_state *exr = reader->state;
    tr_frame *frame = &reader->frame;
    tr_exr_layer layer;
    if (!tr_exr_check_headers(&reader->input, error) ||
        !tr_exr_check_offsets(FILE_OF(reader, NULL, error)) ||
        !tr_exr_list_channels(FILE_OF(reader, &exr->all, error), add_channel) ||
        !tr_exr_choose(&exr->all, reader->options.dataset, &layer, error) ||
        !check_layer(&layer, error))
        return false;
    tr_encoding_describe(take_layer(exr, &layer), &frame->info);
    const tr_exr_part *part = &exr->image.part;
    const uint64_t width = (uint64_t)((int64_t)part->right - part->left + 1);
    const uint64_t height = (uint64_t)((int64_t)part->bottom - part->top + 1);
    if (!tr_frame_set_size(frame, width, height, layer.count, error))
        return false;
    frame->band_rows = (uint32_t)tr_round_up(tr_divide_up(height, MOST_BANDS), part->chunk_rows);
    add_notes(exr, &layer, &frame->info);
    return tr_frame_check_expansion(frame, width * height, reader->input.length,
                                    TR_EXPANSION_UNBOUNDED, error) &&
           (reader->options.as_stored || describe_light(part, &frame->info, error));
}

static bool read_exr(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    const exr_state *exr = reader->state;
    const size_t count = (size_t)rows->count * reader->frame.info.width * exr->image.channels;
    void *stored = exr->image.as_integers ? tr_alloc(count, sizeof(uint32_t), error) : rows->pixels;
    const bool ok = stored && tr_exr_read_rows(FILE_OF(reader, NULL, error), &exr->image,
                                               rows->first, rows->count, stored);
    if (!exr->image.as_integers)
        return ok;
    if (ok)
        tr_unpack((tr_encoding){TR_STORED_UNSIGNED, 32, TR_HOST_IS_BIG_ENDIAN}, stored, count,
                  rows->pixels);
    tr_module_free(stored);
    return ok;
}

static void add_attribute(void *context, const char *name, const char *text, const double *numbers,
                          size_t count)
{
    const exr_call *call = context;
    if (text)
        tr_header_add(call->target, name, text);
    else
        tr_header_add_numbers(call->target, name, numbers, count);
}

static bool header_exr(tr_reader *reader, tr_table *header, tr_error *error)
{
    const exr_state *exr = reader->state;
    for (uint32_t i = 0; i < exr->all.count; i++)
        tr_header_add(header, "channel", exr->all.entries[i].name);
    return tr_exr_list_attributes(FILE_OF(reader, header, error), exr->image.part.index,
                                  add_attribute);
}

static void close_exr(tr_reader *reader)
{
    exr_state *exr = reader->state;
    tr_exr_entries_clear(&exr->all);
}

static const tr_format format = {
    .name = "exr",
    .state_size = sizeof(exr_state),
    .open = open_exr,
    .read = read_exr,
    .header = header_exr,
    .close = close_exr,
};

TR_MODULE(&format);
