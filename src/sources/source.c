#include "sources/source.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "formats/common/gzip.h"
#include "formats/modules.h"
#include "formats/sniff.h"
#include "model/develop.h"
#include "sources/cameras/camera_format.h"
#include "sources/plane.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Enough to hide the cost of a read, and little enough to stay in a core's cache. */
#define BAND_BYTES ((size_t)1 << 20)
#define NO_FRAME UINT32_MAX

struct tr_source {
    const tr_format *format;
    tr_reader reader;
    uint32_t frame_count;
    uint32_t *kept; /* with a plane, each frame's number in the file; otherwise NULL */
    uint32_t selected;
    tr_no_data no_data;   /* of the selected frame, after the user's options */
    tr_image_info mapped; /* the selected frame with its mapping applied, but not yet turned */
};

static const tr_frame blank_frame = {.orientation = TR_ORIENTATION_UPRIGHT};

/* A change to the file explains a failure better than the damage that it seems to be. */
static bool is_sound(const tr_source *source, bool succeeded, tr_error *error)
{
    if (!succeeded && error->kind != TR_ERROR_INPUT && error->kind != TR_ERROR_UNKNOWN_FORMAT)
        return false;
    return tr_input_check_unchanged(&source->reader.input, error) && succeeded;
}

static bool open_format(tr_source *source, tr_progress *progress, tr_error *error)
{
    tr_reader *reader = &source->reader;
    if (!source->format && reader->options.raw.width > 0)
        source->format = &tr_format_raw;
    else if (!source->format && tr_gunzip(&reader->input, progress, error))
        source->format = tr_sniff(&reader->input, error);
    if (source->format)
        source->format = tr_format_load(source->format, error);
    if (!source->format)
        return false;
    reader->state = tr_alloc(1, source->format->state_size, error);
    if (!reader->state || !source->format->open(reader, progress, error))
        return false;
    if (!tr_wants_axes(&reader->options))
        tr_axes_clear(&reader->axes);
    if (!reader->axes.positions && !tr_axes_check(&reader->axes, reader->frame_count, error))
        return false;
    source->frame_count = reader->frame_count;
    return !tr_plane_is_set(&reader->options.plane) ||
           (source->kept =
                tr_keep_plane(&reader->options.plane, &reader->axes, &source->frame_count, error));
}

/* Takes the input over. Its content decides the format if that is NULL. */
static tr_source *open_input(const tr_format *format, tr_input input, const char *path,
                             const tr_load_options *options, tr_progress *progress, tr_error *error)
{
    tr_source *source = tr_alloc(1, sizeof *source, error);
    if (!source) {
        tr_input_close(&input);
        return NULL;
    }
    source->reader =
        (tr_reader){.input = input, .path = path, .frame_count = 1, .frame = blank_frame};
    source->format = format;
    source->selected = NO_FRAME;
    if (options)
        source->reader.options = *options;
    if (is_sound(source, open_format(source, progress, error), error))
        return source;
    tr_source_close(source);
    return NULL;
}

tr_source *tr_source_open(const char *path, const tr_load_options *options, tr_progress *progress,
                          tr_error *error)
{
    if (tr_is_camera(path))
        return open_input(&tr_format_camera, tr_input_from_memory(NULL, 0), path, options, progress,
                          error);
    tr_input input;
    if (tr_input_open(&input, path, progress, error))
        return open_input(NULL, input, path, options, progress, error);
    tr_input_close(&input);
    return NULL;
}

tr_source *tr_source_open_memory(const void *bytes, size_t length, const tr_load_options *options,
                                 tr_error *error)
{
    return open_input(NULL, tr_input_from_memory(bytes, length), "-", options, NULL, error);
}

void tr_source_close(tr_source *source)
{
    if (!source)
        return;
    if (source->reader.state && source->format->close)
        source->format->close(&source->reader);
    free(source->reader.state);
    tr_axes_clear(&source->reader.axes);
    free(source->kept);
    tr_input_close(&source->reader.input);
    free(source);
}

const char *tr_source_format(const tr_source *source)
{
    return source->format->name;
}

uint32_t tr_source_frame_count(const tr_source *source)
{
    return source->frame_count;
}

const tr_axes *tr_source_axes(const tr_source *source)
{
    return &source->reader.axes;
}

static uint32_t band_height(const tr_frame *frame)
{
    const uint32_t run = frame->band_rows ? frame->band_rows : frame->info.height;
    const uint64_t runs = BAND_BYTES / TR_MAX(tr_row_bytes(&frame->info) * run, 1);
    const uint32_t rows = (uint32_t)TR_MIN(TR_MAX(runs, 1) * run, frame->info.height);
    return TR_MAX(rows, 1);
}

/* Only the samples can tell whether a double holds a frame of 64-bit integers exactly. */
static bool check_wide_integers(tr_source *source, tr_progress *progress, tr_error *error)
{
    tr_frame *frame = &source->reader.frame;
    if (!frame->info.whole_numbers || frame->info.bits <= DBL_MANT_DIG)
        return true;
    const uint32_t band = band_height(frame);
    const size_t row_samples = (size_t)frame->info.width * frame->info.channels;
    double *samples = tr_alloc(row_samples * band, sizeof *samples, error);
    bool ok = samples != NULL;
    bool rounded = false;
    for (uint32_t y = 0; ok && !rounded && y < frame->info.height; y += band) {
        const tr_rows rows = {y, TR_MIN(band, frame->info.height - y), (uint8_t *)samples, NULL};
        ok = tr_progress_check(progress, error) &&
             source->format->read(&source->reader, &rows, error);
        for (size_t i = 0; ok && i < row_samples * rows.count; i++)
            rounded |= fabs(samples[i]) >= 0x1p53 && !tr_no_data_has(&source->no_data, samples[i]);
    }
    free(samples);
    if (rounded) {
        frame->info.whole_numbers = false;
        tr_image_info_warn(&frame->info, TR_ROUNDED_WARNING);
    }
    return ok;
}

static bool select_frame(tr_source *source, uint32_t index, tr_progress *progress, tr_error *error)
{
    tr_reader *reader = &source->reader;
    if (index >= source->frame_count)
        return tr_fail(error, TR_ERROR_INPUT,
                       "there is no frame %" PRIu32 ": the %s has %" PRIu32 ", counted from 0",
                       index, source->kept ? "plane" : "file", source->frame_count);
    if (index == source->selected)
        return true;
    source->selected = NO_FRAME;
    if (source->format->select) {
        reader->frame = blank_frame;
        if (!is_sound(
                source,
                source->format->select(reader, source->kept ? source->kept[index] : index, error),
                error))
            return false;
    }
    if (reader->options.as_stored) {
        reader->frame.orientation = TR_ORIENTATION_UPRIGHT;
        reader->frame.mapping = (tr_mapping){0};
        reader->frame.info.mosaic = TR_MOSAIC_NONE;
        reader->frame.info.is_colour_plane = false;
    }
    if (reader->options.mosaic && reader->frame.info.channels > 1)
        return tr_fail(error, TR_ERROR_INPUT,
                       "--bayer is for an image of one channel, and this one has %" PRIu32,
                       reader->frame.info.channels);
    source->no_data =
        tr_no_data_choose(reader->frame.no_data, &reader->options, &reader->frame.info);
    if (!check_wide_integers(source, progress, error))
        return false;
    source->mapped = reader->frame.info;
    source->mapped.declares_saturation = source->mapped.saturation != 0;
    tr_no_data_describe(&source->no_data, &source->mapped);
    tr_mapping_describe(&reader->frame.mapping, &source->mapped);
    tr_note_axes(&reader->axes, index, &source->mapped);
    source->selected = index;
    return true;
}

static tr_image_info displayed_info(const tr_source *source)
{
    tr_image_info info = source->mapped;
    tr_orientation_describe(source->reader.frame.orientation, &info);
    if (source->reader.options.mosaic)
        info.mosaic = source->reader.options.mosaic;
    if (info.mosaic)
        tr_image_info_add_note(&info, "colour mosaic %s", tr_mosaic_name(info.mosaic));
    return info;
}

static bool develops(const tr_source *source, const tr_image_info *displayed)
{
    return source->reader.options.as_light && tr_can_develop(displayed);
}

bool tr_source_describe(tr_source *source, uint32_t frame, tr_image_info *info, tr_error *error)
{
    if (!select_frame(source, frame, NULL, error))
        return false;
    *info = displayed_info(source);
    if (develops(source, info))
        tr_describe_developed(info);
    return true;
}

bool tr_source_header(tr_source *source, uint32_t frame, tr_table *header, tr_error *error)
{
    tr_table_add_columns(header, "key,value");
    return select_frame(source, frame, NULL, error) &&
           (!source->format->header ||
            is_sound(source, source->format->header(&source->reader, header, error), error)) &&
           tr_table_ok(header, error);
}

/* Whether a band of stored rows is all that a band of displayed rows needs. */
static bool has_own_bands(const tr_source *source)
{
    return !tr_no_data_is_declared(&source->no_data) &&
           !tr_orientation_swaps_axes(source->reader.frame.orientation);
}

static bool can_stream(const tr_source *source)
{
    return source->reader.frame.band_rows > 0 && has_own_bands(source);
}

bool tr_source_prepare_rows(tr_source *source, uint32_t frame, tr_image_info *info,
                            uint32_t *band_rows, tr_error *error)
{
    if (!tr_source_describe(source, frame, info, error))
        return false;
    *band_rows = can_stream(source) && !info->is_developed ? band_height(&source->reader.frame) : 0;
    return true;
}

/* The first of `count` rows, counted from the other end if the orientation reverses them. */
static uint32_t matching_row(const tr_frame *frame, uint32_t first, uint32_t count)
{
    const bool reversed = tr_orientation_reverses_rows(frame->orientation);
    return reversed ? frame->info.height - first - count : first;
}

/* Makes stored rows displayed ones. `image` is the one that they are part of, or NULL. */
static void finish_band(const tr_source *source, const tr_rows *rows, tr_image *image)
{
    const tr_frame *frame = &source->reader.frame;
    tr_orient_rows(frame->orientation, &frame->info, rows->pixels, rows->count);
    if (image)
        tr_no_data_mark(&source->no_data, frame->info.sample, image,
                        matching_row(frame, rows->first, rows->count), rows->count);
    tr_mapping_apply(&frame->mapping, frame->info.sample, source->mapped.sample, rows->pixels,
                     (size_t)rows->count * frame->info.width * frame->info.channels);
}

static bool read_band(const tr_source *source, const tr_rows *rows, tr_image *image,
                      tr_error *error)
{
    if (!is_sound(source, source->format->read(&source->reader, rows, error), error))
        return false;
    finish_band(source, rows, image);
    return true;
}

bool tr_source_read_rows(const tr_source *source, uint32_t first, uint32_t count, void *pixels,
                         tr_error *error)
{
    const tr_frame *frame = &source->reader.frame;
    if (source->selected == NO_FRAME || !can_stream(source) ||
        (uint64_t)first + count > frame->info.height)
        return tr_fail(error, TR_ERROR_USAGE, "these rows cannot be read as a band");
    const tr_rows rows = {matching_row(frame, first, count), count, pixels, NULL};
    return count == 0 || read_band(source, &rows, NULL, error);
}

bool tr_source_can_scan(const tr_source *source)
{
    const tr_image_info info = displayed_info(source);
    return source->format->scan && has_own_bands(source) && !develops(source, &info);
}

typedef struct {
    const tr_source *source;
    const tr_band_sink *sink;
} scanning;

static uint8_t *lend_room(void *context, uint32_t thread, tr_error *error)
{
    const tr_band_sink *sink = ((const scanning *)context)->sink;
    return sink->room(sink->context, thread, error);
}

static bool pass_band_on(void *context, uint32_t thread, const tr_rows *stored, tr_error *error)
{
    const scanning *job = context;
    finish_band(job->source, stored, NULL);
    tr_rows displayed = *stored;
    displayed.first = matching_row(&job->source->reader.frame, stored->first, stored->count);
    return job->sink->take(job->sink->context, thread, &displayed, error);
}

bool tr_source_scan(const tr_source *source, const tr_band_sink *sink, tr_error *error)
{
    const tr_band_sink stored = {sink->rows, lend_room, pass_band_on, &(scanning){source, sink},
                                 sink->progress};
    return is_sound(source, source->format->scan(&source->reader, &stored, error), error);
}

typedef struct {
    const tr_source *source;
    tr_image *image;
    tr_progress *progress;
    uint32_t band;
    _Atomic uint32_t rows_done;
    atomic_bool failed;
    tr_error *error; /* written by the first band that fails */
} decoding;

static void decode_band(void *context, uint32_t index, uint32_t thread)
{
    (void)thread;
    decoding *job = context;
    if (atomic_load(&job->failed))
        return;
    const tr_frame *frame = &job->source->reader.frame;
    const uint32_t height = frame->info.height;
    tr_rows rows = {.first = index * job->band, .progress = job->progress};
    rows.count = TR_MIN(job->band, height - rows.first);
    rows.pixels = tr_image_row(job->image, matching_row(frame, rows.first, rows.count));
    if (rows.count < height)
        rows.progress = NULL;
    tr_error error;
    const bool ok =
        tr_progress_check(job->progress, &error) &&
        read_band(job->source, &rows, job->image, &error) &&
        tr_progress_step(job->progress, atomic_fetch_add(&job->rows_done, rows.count) + rows.count,
                         height, &error);
    if (!ok && !atomic_exchange(&job->failed, true))
        *job->error = error;
}

static tr_image *decode(const tr_source *source, const tr_image_info *info, tr_progress *progress,
                        tr_error *error)
{
    decoding job = {.source = source,
                    .image = tr_image_new(info, error),
                    .progress = progress,
                    .band = band_height(&source->reader.frame),
                    .error = error};
    if (!job.image)
        return NULL;
    job.failed = !tr_no_data_begin(&source->no_data, job.image, error);
    tr_parallel_for((uint32_t)tr_divide_up(info->height, job.band), decode_band, &job);
    if (!job.failed) {
        tr_no_data_finish(&source->no_data, source->reader.frame.orientation, job.image);
        return job.image;
    }
    tr_image_unref(job.image);
    return NULL;
}

static tr_image *read_displayed(const tr_source *source, tr_progress *progress, tr_error *error)
{
    const tr_frame *selected = &source->reader.frame;
    const tr_image_info info = displayed_info(source);
    if (!tr_orientation_swaps_axes(selected->orientation))
        return decode(source, &info, progress, error);
    tr_image *stored = decode(source, &source->mapped, progress, error);
    tr_image *displayed = stored ? tr_image_new(&info, error) : NULL;
    if (displayed && !tr_no_data_turn(selected->orientation, stored, displayed, error)) {
        tr_image_unref(displayed);
        displayed = NULL;
    }
    if (displayed)
        tr_orient_image(selected->orientation, stored, displayed);
    tr_image_unref(stored);
    return displayed;
}

tr_image *tr_source_read(tr_source *source, uint32_t frame, tr_progress *progress, tr_error *error)
{
    if (!select_frame(source, frame, progress, error))
        return NULL;
    tr_image *image = read_displayed(source, progress, error);
    if (!image || !develops(source, &image->info))
        return image;
    tr_image *developed = tr_develop(image, error);
    tr_image_unref(image);
    return developed;
}

tr_image *tr_read_camera_frame(const tr_camera_frame *frame, const tr_load_options *options,
                               tr_error *error)
{
    tr_source *source = open_input(&tr_format_camera, tr_input_from_memory(frame, sizeof *frame),
                                   "-", options, NULL, error);
    tr_image *image = source ? tr_source_read(source, 0, NULL, error) : NULL;
    tr_source_close(source);
    return image;
}
