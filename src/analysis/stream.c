#include "analysis/stream.h"

#include "backends/host/host.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_BYTES = 1 << 19, /* fits a core's cache */
    LEAST_ROWS = 16,      /* so that adding up a band's columns is a small part */
};

/* What one thread keeps from band to band. */
typedef struct {
    tr_device *host;
    tr_image *band;
    tr_sums sums;
    uint64_t *columns;
    tr_timing timing;
    tr_error error;
} band_summer;

typedef struct {
    const tr_stream *stream;
    const tr_job *job;
    const tr_sums *sums;
    uint32_t rows, first_band;
    band_summer *summers;
    atomic_bool failed;
} streaming;

static bool open_summer(const streaming *work, band_summer *mine)
{
    const uint32_t width = work->job->region.width;
    tr_image_info info = work->job->image->info;
    info.height = work->rows;
    tr_error *error = &mine->error;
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

static bool sum_rows(const streaming *work, band_summer *mine, uint32_t top)
{
    const tr_rect region = work->job->region;
    const uint32_t rows = TR_MIN(work->rows, work->job->image->info.height - top);
    tr_job job = *work->job;
    job.image = mine->band;
    job.region =
        tr_rect_intersect((tr_rect){region.x, region.y - (int32_t)top, region.width, region.height},
                          (tr_rect){0, 0, job.image->info.width, rows});
    job.timing = &mine->timing;
    job.one_thread = true;
    tr_total *totals = mine->sums.totals;
    memset(totals + region.width, 0, rows * sizeof *totals);
    if (!tr_source_read_rows(work->stream->source, top, rows, mine->band->pixels, &mine->error) ||
        !mine->host->backend->sums(mine->host, &job, &mine->sums, &mine->error))
        return false;
    for (size_t x = 0; x < region.width; x++)
        mine->columns[x] += totals[x].whole;
    memcpy(work->sums->totals + region.width + (top + job.region.y - region.y),
           totals + region.width, job.region.height * sizeof *totals);
    return true;
}

static void sum_band(void *context, uint32_t band, uint32_t thread)
{
    streaming *work = context;
    band_summer *mine = &work->summers[thread];
    if (!atomic_load(&work->failed) &&
        !((mine->host || open_summer(work, mine)) &&
          sum_rows(work, mine, (work->first_band + band) * work->rows)))
        atomic_store(&work->failed, true);
}

static bool stream_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    const tr_stream *stream = (tr_stream *)device;
    const tr_rect region = job->region;
    const uint64_t rows =
        tr_round_up(TR_MAX(BAND_BYTES / job->image->row_bytes, LEAST_ROWS), stream->band_rows);
    streaming work = {.stream = stream,
                      .job = job,
                      .sums = sums,
                      .rows = (uint32_t)TR_MIN(rows, job->image->info.height),
                      .summers = tr_alloc(tr_thread_count(), sizeof(band_summer), error)};
    if (!work.summers)
        return false;
    work.first_band = region.y / work.rows;
    const uint32_t end_band = (uint32_t)tr_divide_up(region.y + region.height, work.rows);
    tr_parallel_for(end_band - work.first_band, sum_band, &work);

    for (band_summer *mine = work.summers; mine < work.summers + tr_thread_count(); mine++) {
        if (mine->error.kind != TR_ERROR_NONE)
            *error = mine->error;
        for (size_t x = 0; mine->columns && x < region.width; x++)
            sums->totals[x].whole += mine->columns[x];
        job->timing->kernel_ms = TR_MAX(job->timing->kernel_ms, mine->timing.kernel_ms);
        job->timing->bytes += mine->timing.bytes;
        close_summer(mine);
    }
    free(work.summers);
    return !atomic_load(&work.failed);
}

void tr_stream_init(tr_stream *stream, const tr_source *source, uint32_t band_rows)
{
    static const tr_backend backend = {.sums = stream_sums};
    *stream = (tr_stream){.device.backend = &backend, .source = source, .band_rows = band_rows};
    tr_host_describe(&stream->device.info);
}
