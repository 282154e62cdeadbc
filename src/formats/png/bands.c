#include "formats/png/bands.h"

#include "base/parallel.h"
#include "formats/png/filter.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

enum {
    BAND_BYTES = 1 << 20,
    SPARE_BYTES = 65536, /* some encoders compress a little more than the rows */
};

enum {
    TASK_INFLATE,
    TASK_UNFILTER,
    TASK_COUNT,
};

typedef struct {
    const tr_png_stream *stream;
    const tr_image_info *info;
    uint8_t *pixels;
    size_t row_bytes; /* as stored, without the filter's byte before it */
    uint32_t band_rows;
    uint32_t band; /* the one being inflated */
    uint8_t *bands[2];
    uint8_t *above; /* the last row of the band before */
    uint8_t *indices;
    struct inflate_state *inflater;
    tr_error errors[TASK_COUNT];
} decoding;

static bool fail_size(tr_error *error)
{
    return tr_fail_damaged(error, "PNG", "its pixels do not decompress to the size in its header");
}

/* Stops when the room is full, or the stream has ended with the right checksum. */
static bool inflate_into(const decoding *job, uint8_t *bytes, size_t room, tr_error *error)
{
    struct inflate_state *inflater = job->inflater;
    inflater->next_out = bytes;
    inflater->avail_out = (uint32_t)room;
    while (inflater->avail_out > 0 && inflater->block_state != ISAL_BLOCK_FINISH) {
        if (inflater->avail_in == 0 &&
            !job->stream->next_chunk_data(job->stream->context, &inflater->next_in,
                                          &inflater->avail_in, error))
            return false;
        const uint32_t had_in = inflater->avail_in, had_out = inflater->avail_out;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK ||
            (inflater->avail_in == had_in && inflater->avail_out == had_out &&
             inflater->block_state != ISAL_BLOCK_FINISH))
            return fail_size(error);
    }
    return true;
}

static uint32_t rows_of(const decoding *job, uint32_t band)
{
    return TR_MIN(job->band_rows, job->info->height - band * job->band_rows);
}

static bool inflate_band(const decoding *job, uint32_t band, tr_error *error)
{
    return inflate_into(job, job->bands[band % 2], rows_of(job, band) * (1 + job->row_bytes),
                        error) &&
           (job->inflater->avail_out == 0 || fail_size(error));
}

/* The checksums of the stream and of the last chunks come after the rows. */
static bool finish_stream(const decoding *job, tr_error *error)
{
    uint8_t dropped[SPARE_BYTES + 1];
    if (!inflate_into(job, dropped, sizeof dropped, error))
        return false;
    if (job->inflater->avail_out == 0)
        return fail_size(error);
    uint8_t *data;
    for (uint32_t length = 1; length > 0;)
        if (!job->stream->next_chunk_data(job->stream->context, &data, &length, error))
            return false;
    return true;
}

static bool deliver_row(const decoding *job, const uint8_t *stored, size_t y, tr_error *error)
{
    const tr_png_stream *stream = job->stream;
    const tr_image_info *info = job->info;
    uint8_t *row = job->pixels + y * tr_row_bytes(info);
    tr_unpack((tr_encoding){.bits = stream->depth, .big_endian = true}, stored,
              (size_t)info->width * stream->stored_channels, stream->palette ? job->indices : row);
    return !stream->palette ||
           tr_palette_look_up(stream->palette, stream->palette_count, job->indices, info->width,
                              info->channels, row, error);
}

static bool unfilter_band(const decoding *job, uint32_t band, tr_error *error)
{
    const size_t step =
        tr_divide_up((uint64_t)job->stream->depth * job->stream->stored_channels, 8);
    const uint8_t *above = job->above;
    for (size_t y = 0; y < rows_of(job, band); y++) {
        uint8_t *row = job->bands[band % 2] + y * (1 + job->row_bytes) + 1;
        if (!tr_png_unfilter(row[-1], row, above, job->row_bytes, step))
            return tr_fail_damaged(error, "PNG", "there is no row filter %u", row[-1]);
        if (!deliver_row(job, row, (size_t)band * job->band_rows + y, error))
            return false;
        above = row;
    }
    memcpy(job->above, above, job->row_bytes);
    return true;
}

static void run_task(void *context, uint32_t task, uint32_t thread)
{
    (void)thread;
    decoding *job = context;
    tr_error error;
    if (!(task == TASK_INFLATE ? inflate_band(job, job->band, &error)
                               : unfilter_band(job, job->band - 1, &error)))
        job->errors[task] = error;
}

static bool decode(decoding *job, tr_progress *progress, tr_error *error)
{
    const uint32_t bands = (uint32_t)tr_divide_up(job->info->height, job->band_rows);
    isal_inflate_init(job->inflater);
    job->inflater->crc_flag = ISAL_ZLIB;
    if (!inflate_band(job, 0, error))
        return false;
    for (job->band = 1; job->band < bands; job->band++) {
        if (!tr_progress_step(progress, job->band, bands, error))
            return false;
        tr_parallel_for(TASK_COUNT, run_task, job);
        for (size_t task = 0; task < TASK_COUNT; task++)
            if (job->errors[task].kind != TR_ERROR_NONE) {
                *error = job->errors[task];
                return false;
            }
    }
    return finish_stream(job, error) && unfilter_band(job, bands - 1, error);
}

bool tr_png_read_bands(const tr_png_stream *stream, const tr_image_info *info, const tr_rows *rows,
                       tr_error *error)
{
    decoding job = {.stream = stream, .info = info, .pixels = rows->pixels};
    job.row_bytes = tr_encoding_bytes((tr_encoding){.bits = stream->depth},
                                      (uint64_t)info->width * stream->stored_channels);
    job.band_rows = (uint32_t)TR_MIN(tr_divide_up(BAND_BYTES, 1 + job.row_bytes), info->height);
    const size_t band_bytes = job.band_rows * (1 + job.row_bytes) + TR_PNG_ROW_PADDING;
    const bool ok = (job.bands[0] = tr_alloc(band_bytes, 1, error)) &&
                    (job.bands[1] = tr_alloc(band_bytes, 1, error)) &&
                    (job.above = tr_alloc(job.row_bytes + TR_PNG_ROW_PADDING, 1, error)) &&
                    (job.indices = tr_alloc(info->width, 1, error)) &&
                    (job.inflater = tr_alloc(1, sizeof *job.inflater, error)) &&
                    decode(&job, rows->progress, error);
    free(job.bands[0]);
    free(job.bands[1]);
    free(job.above);
    free(job.indices);
    free(job.inflater);
    return ok;
}
