/* What the host's reductions share. */
#pragma once

#include "backends/accumulator.h"
#include "backends/host/loops.h"
#include "base/parallel.h"
#include "base/vectorised.h"

/* How far ahead to ask for bytes, since the hardware stops reading ahead at each page's end. */
#define TR_READ_AHEAD 1024

typedef struct {
    tr_device base;
    void *scratch; /* kept between jobs, since fresh pages cost more than a small reduction */
    size_t scratch_bytes;
    double *decoded; /* the linear value of every integer sample */
    tr_transfer decoded_transfer;
    double decoded_full_scale;
} tr_host;

/* Not zeroed, and valid until the next call. */
void *tr_host_scratch(tr_host *host, size_t bytes, tr_error *error);

/* A job, ready to be read. */
typedef struct {
    const tr_job *job;
    tr_host_pixels pixels;
    const tr_host_loops *loops;
} tr_host_reader;

bool tr_host_reader_open(tr_host *host, const tr_job *job, tr_host_reader *reader, tr_error *error);

/* The values of up to TR_RUN pixels from x, y. An exact job's are whole, and not yet divided. Those
 * that the mask leaves out are NaN. */
static inline void tr_host_read_values(const tr_host_reader *reader, uint32_t x, uint32_t y,
                                       uint32_t count, double *values)
{
    reader->loops->read_values(&reader->pixels, x, y, count, values);
}

/* The mask's bits for up to 64 pixels from x, y, as from TR_MASK_BITS. */
TR_INLINE uint64_t tr_host_held(const tr_mask *mask, uint32_t x, uint32_t y, uint32_t count)
{
    return mask ? TR_MASK_BITS(tr_mask_word(mask, x, y), x % 64, count) : UINT64_MAX;
}

/* How many bands of rows to cut a region into, when each needs this much memory of its own. The
 * cut does not depend on timing, so float sums are the same from run to run. */
uint32_t tr_host_band_count(const tr_job *job, size_t bytes_per_band);

/* The first row of one of so many bands. None is empty. */
uint32_t tr_host_band_top(const tr_job *job, uint32_t band, uint32_t bands);

/* As tr_parallel_for, but on this thread alone if the job is for one. */
void tr_host_for_tasks(const tr_job *job, uint32_t count, tr_task task, void *context);

/* Calls `visit` for all the region's rows, a few at a time and in order within each band, with the
 * bands in parallel. It times that, and stops early if the job is cancelled. */
typedef void (*tr_host_visit)(void *context, uint32_t band, uint32_t top, uint32_t bottom);
bool tr_host_for_bands(const tr_job *job, uint32_t bands, tr_host_visit visit, void *context,
                       tr_error *error);

/* The same for work to which order means nothing: `visit` gets the thread in place of the band. */
bool tr_host_for_bands_by_thread(const tr_job *job, uint32_t bands, tr_host_visit visit,
                                 void *context, tr_error *error);

/* A reduction that keeps an accumulator. `add` takes a run of at most TR_RUN pixels into one
 * accumulator or, with `each`, every pixel into its own. If there is an `add_row`, that takes
 * the pixels from x up to `right` into one accumulator, and `add` is only for `each`. */
typedef struct {
    const tr_accumulator_kind *kind;
    void (*add)(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                uint32_t count, void *accumulators, bool each);
    const void *settings;
    tr_host_add_row *add_row;
} tr_host_fold;

bool tr_host_run_fold(tr_device *device, const tr_job *job, const tr_host_fold *fold, tr_axis axis,
                      void *accumulators, tr_error *error);

tr_reduce_sums tr_host_sums;
tr_reduce_spread tr_host_spread;
tr_reduce_normal tr_host_normal;
tr_reduce_stats tr_host_stats;
tr_reduce_line tr_host_line;
tr_reduce_radial tr_host_radial;
tr_reduce_histogram tr_host_histogram;
tr_reduce_any tr_host_any;
tr_reduce_spot tr_host_spot;
tr_reduce_moments tr_host_moments;
tr_reduce_select tr_host_select;
tr_reduce_regions tr_host_regions;
tr_reduce_glare tr_host_glare;
tr_read_all tr_host_read_all;
