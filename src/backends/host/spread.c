/* The spread of every column and row of grey integers, in one pass. Integers add up alike in any
 * order, so each thread has one set of columns for all its bands. */
#include "backends/host/internal.h"

#include "base/clock.h"
#include "base/memory.h"

enum {
    TILE_ROWS = 256,
    COLUMNS_PER_MERGE = 512,
};

typedef struct {
    tr_host_reader reader;
    tr_spread *lines;
    tr_spread *columns; /* [thread][column] */
    bool *begun;        /* each thread starts its own, so that its own core has them */
    uint32_t threads;
} spreading;

static void add_tile(const spreading *work, tr_rect tile, tr_spread *columns)
{
    const tr_rect region = work->reader.job->region;
    tr_spread_part column_parts[TR_CPU_TILE], row_parts[TILE_ROWS];
    work->reader.loops->spread_tile(&work->reader.pixels, tile.x, tile.y, tile.width, tile.height,
                                    column_parts, row_parts);
    for (uint32_t x = 0; x < tile.width; x++)
        tr_spread_add(&columns[tile.x - region.x + x], column_parts[x]);
    for (uint32_t y = 0; y < tile.height; y++)
        tr_spread_add(&work->lines[region.width + tile.y - region.y + y], row_parts[y]);
}

static void visit(void *context, uint32_t thread, uint32_t top, uint32_t bottom)
{
    const spreading *work = context;
    const tr_rect region = work->reader.job->region;
    tr_spread *columns = work->columns + (size_t)thread * region.width;
    for (uint32_t x = 0; !work->begun[thread] && x < region.width; x++)
        columns[x] = tr_spread_start();
    work->begun[thread] = true;
    for (uint32_t y = top; y < bottom; y += TILE_ROWS)
        for (uint32_t x = 0; x < region.width; x += TR_CPU_TILE)
            add_tile(work,
                     (tr_rect){region.x + (int32_t)x, (int32_t)y,
                               TR_MIN(region.width - x, TR_CPU_TILE),
                               TR_MIN(bottom - y, TILE_ROWS)},
                     columns);
}

static void merge_columns(void *context, uint32_t task, uint32_t unused)
{
    (void)unused;
    const spreading *work = context;
    const size_t width = work->reader.job->region.width, left = (size_t)task * COLUMNS_PER_MERGE;
    for (size_t thread = 0; thread < work->threads; thread++)
        for (size_t x = left; work->begun[thread] && x < TR_MIN(left + COLUMNS_PER_MERGE, width);
             x++)
            tr_spread_merge(&work->lines[x], work->columns[thread * width + x]);
}

bool tr_host_spread(tr_device *device, const tr_job *job, tr_spread *lines, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    const tr_rect region = job->region;
    /* Each band costs as much as some forty rows do, so they are fewer than usual. */
    const uint32_t bands =
        TR_MIN(tr_host_band_count(job, region.width * sizeof *lines), 2 * tr_thread_count());
    const bool by_thread = bands > tr_thread_count();
    spreading work = {.lines = lines, .threads = by_thread ? tr_thread_count() : bands};
    const size_t count = (size_t)work.threads * region.width;
    work.columns = tr_host_scratch(host, count * sizeof *lines + work.threads, error);
    if (!work.columns || !tr_host_reader_open(host, job, &work.reader, error))
        return false;
    work.begun = (bool *)(work.columns + count);
    for (uint32_t thread = 0; thread < work.threads; thread++)
        work.begun[thread] = false;
    for (uint32_t line = 0; line < region.width + region.height; line++)
        lines[line] = tr_spread_start();
    if (!(by_thread ? tr_host_for_bands_by_thread : tr_host_for_bands)(job, bands, visit, &work,
                                                                       error))
        return false;
    const double began = tr_clock_ms();
    tr_host_for_tasks(job, (uint32_t)tr_divide_up(region.width, COLUMNS_PER_MERGE), merge_columns,
                      &work);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return true;
}
