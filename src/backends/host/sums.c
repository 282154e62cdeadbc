/* Column and row sums in one pass. Each band has its own column sums, which stay in its core's
 * cache, and reads STEP rows side by side. A pixel that the mask leaves out is added as 0, and
 * the counts start from the mask's own. */
#include "backends/host/internal.h"

#include "backends/line_counts.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    STEP = 4,
    LANES = 16,
    BLOCK = 128,
    COLUMNS_PER_MERGE = 512,
};

typedef struct {
    tr_host_reader reader;
    const tr_sums *sums;
    uint32_t bands;
    size_t stride;
    tr_total *columns; /* [band][stride] */
    bool all_finite;
    uint32_t *skipped; /* [band][stride]; unused if every value is finite */
    bool *band_begun;  /* each band zeroes its own memory, so that its own core has it */
} summing;

/* Copies STEP rows of a block, with 0 where the mask is clear. False, and nothing is copied, if the
 * mask holds the whole block. */
TR_INLINE bool copy_held(const tr_job *job, uint32_t x, uint32_t y, float copy[STEP * BLOCK])
{
    uint64_t held[STEP][BLOCK / 64], all = UINT64_MAX;
    for (uint32_t row = 0; row < STEP; row++)
        for (uint32_t word = 0; word < BLOCK / 64; word++)
            all &= held[row][word] = tr_host_held(job->mask, x + 64 * word, y + row, 64);
    if (all == UINT64_MAX)
        return false;
    for (uint32_t row = 0; row < STEP; row++)
        for (uint32_t at = 0; at < BLOCK; at += 32) {
            const float *stored = (const float *)tr_image_row(job->image, y + row) + x + at;
            const uint32_t bits = (uint32_t)(held[row][at / 64] >> at % 64);
            float *kept = copy + row * BLOCK + at;
            if (bits == 0)
                memset(kept, 0, 32 * sizeof *kept);
            for (uint32_t i = 0; bits != 0 && i < 32; i++)
                kept[i] = bits >> i & 1 ? stored[i] : 0;
        }
    return true;
}

/* STEP rows of floats, for as long as all are finite. Returns how many columns that was. */
TR_VECTORISED static uint32_t add_finite_floats(const tr_job *job, uint32_t left, uint32_t y,
                                                uint32_t width, double *restrict columns,
                                                double row_sums[STEP])
{
    const float *first_row = (const float *)tr_image_row(job->image, y) + left;
    const size_t image_pitch = job->image->info.width;
    double sums[STEP][LANES] = {{0}};
    size_t x = 0;
    for (; x + BLOCK <= width; x += BLOCK) {
        float copy[STEP * BLOCK];
        const bool copied = job->mask && copy_held(job, left + (uint32_t)x, y, copy);
        const float *stored = copied ? copy : first_row + x;
        const size_t pitch = copied ? BLOCK : image_pitch;
        uint32_t unusable = 0;
        for (size_t i = 0; i < BLOCK; i++)
            for (size_t row = 0; row < STEP; row++)
                unusable |= !(fabsf(stored[row * pitch + i]) <= FLT_MAX);
        if (unusable)
            break;
        for (size_t i = 0; i < BLOCK; i += LANES) {
            for (size_t row = 0; row < STEP; row++)
                __builtin_prefetch(
                    (const uint8_t *)&first_row[row * image_pitch + x + i] + TR_READ_AHEAD, 0, 3);
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                double down = columns[x + i + lane];
                for (size_t row = 0; row < STEP; row++) {
                    sums[row][lane] += stored[row * pitch + i + lane];
                    down += stored[row * pitch + i + lane];
                }
                columns[x + i + lane] = down;
            }
        }
    }
    for (size_t row = 0; row < STEP; row++)
        for (size_t lane = 0; lane < LANES; lane++)
            row_sums[row] += sums[row][lane];
    return (uint32_t)x;
}

static void add_rows(const summing *work, uint32_t band, uint32_t y, uint32_t rows)
{
    const tr_job *job = work->reader.job;
    const tr_rect region = job->region;
    double *columns = (double *)(work->columns + band * work->stride);
    uint32_t *skipped = work->skipped + band * work->stride;
    double sums[STEP] = {0};
    uint32_t rows_skipped[STEP] = {0}, done = 0;
    if (rows == STEP && tr_job_is_grey_floats(job))
        done = add_finite_floats(job, region.x, y, region.width, columns, sums);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t x = done; x < region.width; x += TR_RUN)
            sums[row] += work->reader.loops->add_to_columns(
                &work->reader.pixels, region.x + x, y + row, TR_MIN(region.width - x, TR_RUN), 0,
                columns + x, skipped + x, &rows_skipped[row]);
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t line = region.width + y + row - region.y;
        work->sums->totals[line].real = sums[row];
        work->sums->counts[line] -= rows_skipped[row];
    }
}

static void add_tile(const summing *work, uint32_t band, uint32_t left, uint32_t top,
                     uint32_t height)
{
    const tr_host_reader *reader = &work->reader;
    const tr_rect region = reader->job->region;
    const uint32_t x = region.x + left, width = TR_MIN(region.width - left, TR_CPU_TILE);
    tr_total *columns = work->columns + band * work->stride + left;
    tr_total *rows = work->sums->totals + region.width + (top - region.y);
    if (tr_job_is_exact(reader->job))
        reader->loops->add_whole_tile(&reader->pixels, x, top, width, height, (uint64_t *)columns,
                                      (uint64_t *)rows);
    else
        reader->loops->add_linear_tile(&reader->pixels, x, top, width, height, (double *)columns,
                                       (double *)rows);
}

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    const summing *work = context;
    const tr_job *job = work->reader.job;
    const uint32_t width = job->region.width;
    if (!work->band_begun[band]) {
        work->band_begun[band] = true;
        memset(work->columns + band * work->stride, 0, width * sizeof *work->columns);
        if (!work->all_finite)
            memset(work->skipped + band * work->stride, 0, width * sizeof *work->skipped);
    }
    if (work->all_finite)
        for (uint32_t left = 0; left < width; left += TR_CPU_TILE)
            add_tile(work, band, left, top, bottom - top);
    else
        for (uint32_t y = top; y < bottom; y += STEP)
            add_rows(work, band, y, TR_MIN(bottom - y, STEP));
}

TR_VECTORISED static void merge_columns(void *context, uint32_t block, uint32_t thread)
{
    (void)thread;
    const summing *work = context;
    const tr_job *job = work->reader.job;
    const size_t left = (size_t)block * COLUMNS_PER_MERGE;
    const size_t count = TR_MIN(job->region.width - left, COLUMNS_PER_MERGE);
    const bool exact = tr_job_is_exact(job);
    tr_total sums[COLUMNS_PER_MERGE] = {0};
    for (size_t band = 0; band < work->bands; band++) {
        if (!work->band_begun[band])
            continue;
        const size_t first = band * work->stride + left;
        for (size_t x = 0; x < count; x++)
            tr_total_add(&sums[x], work->columns[first + x], exact);
        for (size_t x = 0; !work->all_finite && x < count; x++)
            work->sums->counts[left + x] -= work->skipped[first + x];
    }
    memcpy(work->sums->totals + left, sums, count * sizeof *sums);
}

bool tr_host_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    tr_host *host = (tr_host *)device;
    summing work = {.sums = sums, .stride = tr_round_up(job->region.width, LANES)};
    work.all_finite = tr_job_is_exact(job) || (job->mix.linear && !job->correction);
    const size_t column_bytes = work.stride * sizeof *work.columns;
    const size_t band_bytes =
        column_bytes + (work.all_finite ? 0 : work.stride * sizeof *work.skipped);
    const uint32_t bands = tr_host_band_count(job, band_bytes);
    /* Integers add up alike in any order, so a thread's bands can share one set of columns. */
    const bool by_thread = tr_job_is_exact(job) && bands > tr_thread_count();
    work.bands = by_thread ? tr_thread_count() : bands;
    uint8_t *memory = tr_host_scratch(host, work.bands * (band_bytes + sizeof(bool)), error);
    if (!memory || !tr_host_reader_open(host, job, &work.reader, error) ||
        !tr_count_lines(device, job, sums->counts, error))
        return false;
    work.columns = (tr_total *)memory;
    work.skipped = (uint32_t *)(memory + work.bands * column_bytes);
    work.band_begun = memset(memory + work.bands * band_bytes, 0, work.bands * sizeof(bool));
    if (!(by_thread ? tr_host_for_bands_by_thread : tr_host_for_bands)(job, bands, visit, &work,
                                                                       error))
        return false;

    const double began = tr_clock_ms();
    tr_host_for_tasks(job, (uint32_t)tr_divide_up(job->region.width, COLUMNS_PER_MERGE),
                      merge_columns, &work);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return true;
}
