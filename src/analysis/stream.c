#include "analysis/stream.h"

#include "analysis/combining.h"
#include "analysis/curves.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "analysis/units.h"
#include "backends/host/host.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "model/saturation.h"
#include "model/transparency.h"
#include "operations/operations.h"
#include "operations/profile.h"
#include "operations/saturation_level.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_BYTES = 1 << 19, /* fits a core's cache */
    LEAST_ROWS = 16,      /* so that adding up a band's columns is a small part */
    /* A smaller frame is done before the threads that would stream it have woken. */
    LEAST_FRAME_BYTES = 1 << 21,
};

/* What one thread keeps from band to band. */
typedef struct {
    tr_device *host;
    tr_image *band;
    tr_sums sums;
    uint64_t *columns;
    tr_timing timing;
    tr_error error;
    bool met_transparent;
} band_summer;

typedef struct {
    const tr_stream *stream;
    const tr_job *job;
    const tr_sums *sums;
    tr_row_top *tops; /* of the region's rows */
    uint32_t rows, first_band;
    band_summer *summers;
    atomic_bool failed;
} streaming;

static bool open_summer(const streaming *work, band_summer *mine, tr_error *error)
{
    const uint32_t width = work->job->region.width;
    tr_image_info info = work->job->image->info;
    info.height = work->rows;
    return (mine->band = tr_image_new(&info, error)) &&
           (mine->sums.totals = tr_alloc(width + work->rows, sizeof(tr_total), error)) &&
           (mine->sums.counts = tr_alloc(width + work->rows, sizeof(uint32_t), error)) &&
           (mine->columns = tr_alloc(width, sizeof(uint64_t), error)) &&
           (mine->host = tr_host_open(error));
}

static void close_summer(band_summer *mine)
{
    if (mine->host)
        mine->host->backend->close(mine->host);
    tr_image_unref(mine->band);
    free(mine->sums.totals);
    free(mine->sums.counts);
    free(mine->columns);
}

static uint8_t *band_room(void *context, uint32_t thread, tr_error *error)
{
    const streaming *work = context;
    band_summer *mine = &work->summers[thread];
    return mine->host || open_summer(work, mine, error) ? mine->band->pixels : NULL;
}

static bool sum_band(void *context, uint32_t thread, const tr_rows *band, tr_error *error)
{
    const streaming *work = context;
    band_summer *mine = &work->summers[thread];
    const tr_rect region = work->job->region;
    const uint32_t top = band->first, rows = band->count;
    tr_job job = *work->job;
    job.image = mine->band;
    job.region =
        tr_rect_intersect((tr_rect){region.x, region.y - (int32_t)top, region.width, region.height},
                          (tr_rect){0, 0, job.image->info.width, rows});
    if (tr_rect_is_empty(job.region))
        return true;
    job.timing = &mine->timing;
    job.one_thread = true;
    tr_total *totals = mine->sums.totals;
    memset(totals + region.width, 0, rows * sizeof *totals);
    if (!mine->host->backend->sums(mine->host, &job, &mine->sums, error))
        return false;
    for (size_t x = 0; x < region.width; x++)
        mine->columns[x] += totals[x].whole;
    const uint32_t first = top + job.region.y - region.y;
    memcpy(work->sums->totals + region.width + first, totals + region.width,
           job.region.height * sizeof *totals);
    const uint32_t channels = tr_saturating_channels(&job.image->info, &job.mix);
    for (uint32_t row = 0; row < job.region.height; row++) {
        work->tops[first + row] =
            tr_find_row_top(mine->band, channels, region.x, job.region.y + row, region.width);
        mine->met_transparent |= channels && tr_row_has_transparent(mine->band, job.region.y + row);
    }
    return true;
}

static void read_and_sum(void *context, uint32_t index, uint32_t thread)
{
    streaming *work = context;
    if (atomic_load(&work->failed))
        return;
    tr_error *error = &work->summers[thread].error;
    tr_rows band = {.first = (work->first_band + index) * work->rows,
                    .pixels = band_room(work, thread, error)};
    band.count = TR_MIN(work->rows, work->job->image->info.height - band.first);
    if (!band.pixels ||
        !tr_source_read_rows(work->stream->source, band.first, band.count, band.pixels, error) ||
        !sum_band(work, thread, &band, error))
        atomic_store(&work->failed, true);
}

static void sum_bands(streaming *work, tr_error *error)
{
    if (work->stream->band_rows == 0) {
        const tr_band_sink sink = {work->rows, band_room, sum_band, work, work->job->progress};
        work->failed = !tr_source_scan(work->stream->source, &sink, error);
        return;
    }
    const tr_rect region = work->job->region;
    work->first_band = region.y / work->rows;
    const uint32_t end_band = (uint32_t)tr_divide_up(region.y + region.height, work->rows);
    tr_parallel_for(end_band - work->first_band, read_and_sum, work);
}

static void count_saturated(tr_stream *stream, const tr_job *job, const tr_row_top *tops)
{
    const tr_image_info *info = &job->image->info;
    const bool whole = tr_rect_equal(job->region, tr_image_bounds(job->image));
    for (uint32_t row = 0; !whole && row < job->region.height; row++)
        stream->needs_whole_frame |= tr_is_sensor_limit(info, tops[row].value);
    stream->saturated = tr_count_saturated(info, tops, job->region.height);
}

static bool stream_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    tr_stream *stream = (tr_stream *)device;
    const tr_rect region = job->region;
    const uint64_t rows = tr_round_up(TR_MAX(BAND_BYTES / job->image->row_bytes, LEAST_ROWS),
                                      TR_MAX(stream->band_rows, 1));
    streaming work = {.stream = stream,
                      .job = job,
                      .sums = sums,
                      .tops = tr_alloc(region.height, sizeof(tr_row_top), error),
                      .rows = (uint32_t)TR_MIN(rows, job->image->info.height),
                      .summers = tr_alloc(tr_thread_count(), sizeof(band_summer), error)};
    if (!work.summers || !work.tops) {
        free(work.summers);
        free(work.tops);
        return false;
    }
    sum_bands(&work, error);
    for (band_summer *mine = work.summers; mine < work.summers + tr_thread_count(); mine++) {
        if (mine->error.kind != TR_ERROR_NONE)
            *error = mine->error;
        for (size_t x = 0; mine->columns && x < region.width; x++)
            sums->totals[x].whole += mine->columns[x];
        job->timing->kernel_ms = TR_MAX(job->timing->kernel_ms, mine->timing.kernel_ms);
        job->timing->bytes += mine->timing.bytes;
        stream->needs_whole_frame |= mine->met_transparent;
        close_summer(mine);
    }
    count_saturated(stream, job, work.tops);
    free(work.summers);
    free(work.tops);
    return !atomic_load(&work.failed);
}

bool tr_can_stream(const tr_measurement *measurement)
{
    const tr_arguments *arguments = &measurement->arguments;
    const tr_arguments regions = tr_arguments_of(arguments, TR_REGIONS);
    return measurement->operation == &tr_operation_profile && tr_profile_is_only_sums(arguments) &&
           tr_plot_options_of(measurement->operation, arguments).quantity != TR_QUANTITY_RGB &&
           (regions.count == 0 ||
            (regions.count == 1 && regions.items[0]->parameter == &tr_parameter_region)) &&
           !tr_skips_pixels(arguments) && !tr_has_saturation_level(arguments) &&
           !tr_given(arguments, &tr_parameter_linear) && !tr_given(arguments, &tr_parameter_dark) &&
           !tr_given(arguments, &tr_parameter_flat) &&
           !tr_given(arguments, &tr_parameter_luminance) &&
           !tr_given(arguments, &tr_parameter_vignetting) && !tr_second_image_of(arguments) &&
           tr_number(arguments, &tr_parameter_factor, 1) > 0;
}

bool tr_stream_open(tr_stream *stream, tr_source *source, uint32_t frame, tr_error *error)
{
    static const tr_backend backend = {.sums = stream_sums};
    const tr_image_info *info = &stream->header.info;
    if (!tr_source_prepare_rows(source, frame, &stream->header.info, &stream->band_rows, error))
        return false;
    stream->header.row_bytes = (size_t)info->width * info->channels * tr_sample_size(info->sample);
    /* The last digits of float sums would depend on the bands, and differ from the window's. */
    if ((stream->band_rows == 0 && !tr_source_can_scan(source)) ||
        tr_sample_is_float(info->sample) ||
        stream->header.row_bytes * info->height < LEAST_FRAME_BYTES)
        return true;
    stream->source = source;
    stream->device.backend = &backend;
    tr_host_describe(&stream->device.info);
    return true;
}
