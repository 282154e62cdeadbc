#include "operations/pixel_medians.h"

#include "backends/host/host.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/common/input.h"
#include "numerics/order.h"
#include "operations/made_image.h"

#include <stdlib.h>
#include <string.h>

/* How many values are held at once: in a chunk, and at the end in the blocks of all threads. */
#define MOST_VALUES (UINT64_C(1) << 22)

/* How many are put in order for the file at a time. They fit a core's cache. */
#define STAGED_VALUES (UINT64_C(1) << 16)

/* A stored chunk has all of one pixel's values and then the next pixel's, in the narrowest type
 * that holds them exactly. So a block of pixels takes one read from each chunk. */
typedef struct {
    uint64_t offset;
    uint32_t frames;
    tr_sample sample;
} stored_chunk;

struct tr_pixel_medians {
    uint64_t area;
    uint32_t frames;
    double *held; /* the frames of the chunk that is being filled, one after another */
    uint32_t held_frames, chunk_frames;
    tr_input store;
    stored_chunk *chunks;
    uint32_t chunk_count;
};

tr_pixel_medians *tr_pixel_medians_new(uint64_t area, tr_error *error)
{
    tr_pixel_medians *self = tr_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->area = area;
    self->chunk_frames = (uint32_t)TR_MIN(TR_MAX(MOST_VALUES / area, 1), STAGED_VALUES);
    self->store = tr_input_from_memory(NULL, 0);
    if ((self->held = tr_alloc(area * self->chunk_frames, sizeof(double), error)))
        return self;
    free(self);
    return NULL;
}

void tr_pixel_medians_free(tr_pixel_medians *self)
{
    if (!self)
        return;
    tr_input_close(&self->store);
    free(self->held);
    free(self->chunks);
    free(self);
}

static bool store_chunk(tr_pixel_medians *self, tr_error *error)
{
    const uint32_t frames = self->held_frames;
    const tr_sample sample = tr_narrowest_sample(self->held, self->area * frames, TR_SAMPLE_U8);
    const uint64_t step = STAGED_VALUES / frames;
    double *staged = tr_alloc(2 * STAGED_VALUES, sizeof *staged, error);
    bool done = staged && tr_grow(&self->chunks, self->chunk_count, sizeof(stored_chunk), error);
    if (done)
        self->chunks[self->chunk_count++] = (stored_chunk){self->store.length, frames, sample};
    for (uint64_t first = 0; done && first < self->area; first += step) {
        const uint64_t pixels = TR_MIN(step, self->area - first);
        for (uint32_t frame = 0; frame < frames; frame++)
            for (uint64_t i = 0; i < pixels; i++)
                staged[i * frames + frame] = self->held[frame * self->area + first + i];
        tr_store_samples(staged, pixels * frames, sample, staged + STAGED_VALUES);
        done = tr_input_append(&self->store, staged + STAGED_VALUES,
                               pixels * frames * tr_sample_size(sample), error);
    }
    free(staged);
    self->held_frames = 0;
    return done;
}

static void hold(void *context, uint64_t index, tr_pixel_run run, const double *values)
{
    const tr_pixel_medians *self = context;
    memcpy(self->held + self->held_frames * self->area + index, values,
           run.length * sizeof *values);
}

bool tr_pixel_medians_add(tr_pixel_medians *self, const tr_run *run, tr_error *error)
{
    if ((self->held_frames == self->chunk_frames &&
         !(tr_input_move_to_disk(&self->store, error) && store_chunk(self, error))) ||
        !tr_host_each_value(run->device, &run->job, run->region, hold, self, error))
        return false;
    self->held_frames++;
    self->frames++;
    return true;
}

typedef struct {
    const tr_pixel_medians *self;
    uint64_t block_pixels, chunk_values;
    double *room; /* for each thread, a block's values and then those of one chunk of it */
    double *values;
    uint32_t *counts;
    const tr_progress *progress;
    atomic_bool failed;
    tr_error *error; /* written by the first block that fails */
} selecting;

static double stored_value(const void *stored, tr_sample sample, size_t index)
{
    return sample == TR_SAMPLE_U8    ? (double)((const uint8_t *)stored)[index]
           : sample == TR_SAMPLE_U16 ? (double)((const uint16_t *)stored)[index]
           : sample == TR_SAMPLE_F32 ? (double)((const float *)stored)[index]
                                     : ((const double *)stored)[index];
}

static void select_block(void *context, uint32_t index, uint32_t thread)
{
    selecting *work = context;
    const tr_pixel_medians *self = work->self;
    const uint64_t first = index * work->block_pixels, size = work->block_pixels * self->frames;
    const uint64_t pixels = TR_MIN(work->block_pixels, self->area - first);
    double *block = work->room + thread * (size + work->chunk_values);
    void *stored = block + size;
    uint32_t *counts = work->counts + first;
    tr_error error;
    for (uint32_t i = 0; i < self->chunk_count && !atomic_load(&work->failed); i++) {
        const stored_chunk chunk = self->chunks[i];
        const size_t pixel_bytes = chunk.frames * tr_sample_size(chunk.sample);
        if (!tr_progress_check(work->progress, &error) ||
            !tr_input_read(&self->store, chunk.offset + first * pixel_bytes, stored,
                           pixels * pixel_bytes, &error)) {
            if (!atomic_exchange(&work->failed, true))
                *work->error = error;
            return;
        }
        for (uint64_t pixel = 0; pixel < pixels; pixel++) {
            double *own = block + pixel * self->frames;
            uint32_t count = i == 0 ? 0 : counts[pixel];
            for (uint32_t frame = 0; frame < chunk.frames; frame++) {
                own[count] = stored_value(stored, chunk.sample, pixel * chunk.frames + frame);
                count += !isnan(own[count]);
            }
            counts[pixel] = count;
        }
    }
    for (uint64_t pixel = 0; pixel < pixels && !atomic_load(&work->failed); pixel++)
        work->values[first + pixel] = tr_median(block + pixel * self->frames, counts[pixel]);
}

bool tr_pixel_medians_finish(tr_pixel_medians *self, double *values, uint32_t *counts,
                             const tr_progress *progress, tr_error *error)
{
    if (!store_chunk(self, error))
        return false;
    free(self->held);
    self->held = NULL;
    const uint32_t threads = tr_thread_count(), longest = self->chunks[0].frames;
    const uint64_t share = MOST_VALUES / threads / (self->frames + (uint64_t)longest);
    selecting work = {.self = self,
                      .block_pixels = TR_MAX(TR_MIN(share, tr_divide_up(self->area, threads)), 1),
                      .progress = progress,
                      .error = error};
    work.values = values;
    work.counts = counts;
    work.chunk_values = work.block_pixels * longest;
    work.room = tr_alloc(threads * (work.block_pixels * self->frames + work.chunk_values),
                         sizeof(double), error);
    if (!work.room)
        return false;
    tr_parallel_for((uint32_t)tr_divide_up(self->area, work.block_pixels), select_block, &work);
    free(work.room);
    return !work.failed;
}
