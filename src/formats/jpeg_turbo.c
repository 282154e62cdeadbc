#include "formats/jpeg_turbo.h"

#include "base/parallel.h"
#include "formats/common/colour.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

/* No encoder writes nearly so many, and each one costs a pass over the image. */
#define MOST_SCANS 500

/* libjpeg decodes the last few kilobytes of each buffer in a slower way. */
#define BUFFER_BYTES (1 << 17)

/* A smaller frame is done before a second thread has woken. */
#define LEAST_SHARED_PIXELS (1 << 20)
/* Every height of a row of blocks divides this. */
#define BLOCK_ROWS 96

enum {
    PART_UPPER,
    PART_LOWER,
    PART_COUNT,
};

/* A scan can only be read from its start, but passing over rows is quicker than decoding them. So
 * an idle core passes over the upper part and decodes the lower. If there is none, as in a batch,
 * the upper part's decoder carries on, and no work is done twice. */
typedef struct {
    const tr_reader *reader;
    uint8_t *pixels;          /* of the whole frame; or else */
    const tr_band_sink *sink; /* takes the rows */
    tr_progress *progress;
    uint32_t lower_top;
    atomic_bool lower_taken;
    atomic_bool too_late; /* to catch up with the upper part's decoder */
    tr_error errors[PART_COUNT];
} decoding;

typedef struct {
    struct jpeg_decompress_struct codec;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr monitor;
    JOCTET *buffer;
    uint64_t position;     /* in the file, of what follows the buffer */
    bool one_huffman_scan; /* which shows by itself whether it is whole, without an end marker */
    bool ran_out;
    JSAMPARRAY ink_row;
    decoding *job;
    uint32_t part, thread;
    tr_progress *progress;
    tr_error *error;
    jmp_buf escape;
} decoder;

static void on_error(j_common_ptr codec)
{
    decoder *self = codec->client_data;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY)
        tr_error_set(self->error, TR_ERROR_MEMORY, "out of memory");
    else if (!self->ran_out)
        (void)tr_fail_damaged(self->error, "JPEG", "%s", message);
    longjmp(self->escape, 1);
}

/* After these warnings, libjpeg would make pixels up. */
static void on_message(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        on_error(codec);
}

static void on_progress(j_common_ptr codec)
{
    decoder *self = codec->client_data;
    const struct jpeg_progress_mgr *monitor = &self->monitor;
    const uint64_t limit = (uint64_t)monitor->pass_limit;
    const bool ok = self->codec.input_scan_number <= MOST_SCANS ||
                    tr_fail_damaged(self->error, "JPEG", "it has over %d scans", MOST_SCANS);
    if (!ok || !tr_progress_step(self->progress,
                                 (uint64_t)monitor->completed_passes * limit +
                                     (uint64_t)monitor->pass_counter,
                                 (uint64_t)monitor->total_passes * limit, self->error))
        longjmp(self->escape, 1);
}

static boolean fill_buffer(j_decompress_ptr codec)
{
    static const JOCTET end_marker[] = {0xff, JPEG_EOI};
    decoder *self = codec->client_data;
    if (!tr_progress_check(self->progress, self->error))
        longjmp(self->escape, 1);
    const tr_input *input = &self->job->reader->input;
    if (tr_input_require(input, self->position, 1, self->error)) {
        const size_t length = TR_MIN(BUFFER_BYTES, input->length - self->position);
        if (!tr_input_read(input, self->position, self->buffer, length, self->error))
            longjmp(self->escape, 1);
        self->source.next_input_byte = self->buffer;
        self->source.bytes_in_buffer = length;
        self->position += length;
        return TRUE;
    }
    if (!self->one_huffman_scan)
        longjmp(self->escape, 1);
    self->ran_out = true;
    self->source.next_input_byte = end_marker;
    self->source.bytes_in_buffer = sizeof end_marker;
    return TRUE;
}

static void skip_data(j_decompress_ptr codec, long count)
{
    decoder *self = codec->client_data;
    const size_t wanted = count > 0 ? (size_t)count : 0;
    const size_t buffered = TR_MIN(wanted, self->source.bytes_in_buffer);
    self->source.next_input_byte += buffered;
    self->source.bytes_in_buffer -= buffered;
    self->position += wanted - buffered;
}

static void do_nothing(j_decompress_ptr codec)
{
    (void)codec;
}

/* A CMYK JPEG holds each ink inverted, as Photoshop writes it. */
static void convert_inks(const uint8_t *inks, uint32_t count, uint8_t *pixels)
{
    for (size_t x = 0; x < count; x++)
        for (size_t channel = 0; channel < 3; channel++)
            pixels[3 * x + channel] = (uint8_t)lrint(tr_light_from_inks(
                UINT8_MAX - inks[4 * x + channel], UINT8_MAX - inks[4 * x + 3], UINT8_MAX));
}

static void read_rows(decoder *self, uint32_t count, uint8_t *pixels)
{
    struct jpeg_decompress_struct *codec = &self->codec;
    const tr_image_info *info = &self->job->reader->frame.info;
    const bool inks = codec->num_components == 4;
    if (inks && !self->ink_row)
        self->ink_row =
            codec->mem->alloc_sarray((j_common_ptr)codec, JPOOL_IMAGE, 4 * info->width, 1);
    for (size_t y = 0; y < count; y++) {
        JSAMPROW row = pixels + y * tr_row_bytes(info);
        jpeg_read_scanlines(codec, inks ? self->ink_row : &row, 1);
        if (inks)
            convert_inks(self->ink_row[0], info->width, row);
    }
}

static void read_band(decoder *self, uint32_t first, uint32_t count)
{
    const tr_band_sink *sink = self->job->sink;
    const tr_rows band = {first, count, sink->room(sink->context, self->thread, self->error), NULL};
    if (!band.pixels)
        longjmp(self->escape, 1);
    read_rows(self, count, band.pixels);
    if (!sink->take(sink->context, self->thread, &band, self->error))
        longjmp(self->escape, 1);
}

static void read_rows_until(decoder *self, uint32_t end)
{
    const decoding *job = self->job;
    for (uint32_t y; (y = self->codec.output_scanline) < end;)
        if (job->sink)
            read_band(self, y, TR_MIN(end - y, job->sink->rows));
        else
            read_rows(self, end - y, job->pixels + y * tr_row_bytes(&job->reader->frame.info));
}

static void read_upper(decoder *self)
{
    decoding *job = self->job;
    self->codec.progress = &self->monitor;
    jpeg_start_decompress(&self->codec);
    read_rows_until(self, job->lower_top / 4);
    atomic_store(&job->too_late, true);
    read_rows_until(self, job->lower_top);
    if (!atomic_exchange(&job->lower_taken, true))
        read_rows_until(self, self->codec.output_height);
}

static void read_lower(decoder *self)
{
    decoding *job = self->job;
    if (!self->one_huffman_scan || atomic_exchange(&job->lower_taken, true))
        return;
    jpeg_start_decompress(&self->codec);
    jpeg_skip_scanlines(&self->codec, job->lower_top);
    read_rows_until(self, self->codec.output_height);
}

static bool decode(decoder *self)
{
    const tr_image_info *info = &self->job->reader->frame.info;
    struct jpeg_decompress_struct *codec = &self->codec;
    jpeg_create_decompress(codec);
    self->buffer = codec->mem->alloc_large((j_common_ptr)codec, JPOOL_PERMANENT, BUFFER_BYTES);
    codec->src = &self->source;
    jpeg_read_header(codec, TRUE);
    const bool inks = codec->num_components == 4;
    if (codec->image_width != info->width || codec->image_height != info->height ||
        (inks ? 3 : (uint32_t)codec->num_components) != info->channels)
        return tr_fail_damaged(self->error, "JPEG", "it gives two different sizes");
    self->one_huffman_scan = !codec->arith_code && !jpeg_has_multiple_scans(codec);
    (self->part == PART_UPPER ? read_upper : read_lower)(self);
    return true;
}

static bool decode_or_escape(decoder *self)
{
    if (setjmp(self->escape))
        return false;
    return decode(self);
}

static void decode_part(void *context, uint32_t part, uint32_t thread)
{
    decoding *job = context;
    if (part == PART_LOWER && atomic_load(&job->too_late))
        return;
    tr_error error;
    decoder self = {
        .source = {.init_source = do_nothing,
                   .fill_input_buffer = fill_buffer,
                   .skip_input_data = skip_data,
                   .resync_to_restart = jpeg_resync_to_restart,
                   .term_source = do_nothing},
        .monitor = {.progress_monitor = on_progress},
        .job = job,
        .part = part,
        .thread = thread,
        .progress = job->progress,
        .error = &error,
    };
    self.codec.client_data = &self;
    self.codec.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    if (!decode_or_escape(&self))
        job->errors[part] = error;
    jpeg_destroy_decompress(&self.codec);
}

static bool decode_parts(decoding *job, tr_error *error)
{
    const tr_image_info *info = &job->reader->frame.info;
    /* Passing over a row takes about 2/5 of the time, so both parts then end together. */
    job->lower_top = info->height * 5 / 8 / BLOCK_ROWS * BLOCK_ROWS;
    const bool shared =
        job->lower_top > 0 && (uint64_t)info->width * info->height >= LEAST_SHARED_PIXELS;
    tr_parallel_for(shared ? PART_COUNT : 1, decode_part, job);
    for (size_t part = 0; part < PART_COUNT; part++)
        if (job->errors[part].kind != TR_ERROR_NONE) {
            *error = job->errors[part];
            return false;
        }
    return true;
}

bool tr_jpeg_turbo_read(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    return decode_parts(
        &(decoding){.reader = reader, .pixels = rows->pixels, .progress = rows->progress}, error);
}

bool tr_jpeg_turbo_scan(const tr_reader *reader, const tr_band_sink *sink, tr_error *error)
{
    return decode_parts(&(decoding){.reader = reader, .sink = sink, .progress = sink->progress},
                        error);
}
