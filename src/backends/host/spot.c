/* Marks the pixels above the threshold, floods the spot a run at a time, and measures it. */
#include "backends/host/internal.h"

#include "base/clock.h"
#include "base/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    BELOW,
    IN_SPOT,
    ABOVE,
};

typedef struct {
    tr_host_reader reader;
    tr_spot_settings box;
    uint8_t *states;
    uint32_t *seeds; /* a stack of pixels from which to flood */
    size_t seed_count, seed_capacity;
} flooding;

static void mark(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    const flooding *work = context;
    const tr_spot_settings box = work->box;
    double values[TR_RUN];
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = 0; x < box.width; x += TR_RUN) {
            const uint32_t count = TR_MIN(box.width - x, TR_RUN);
            uint8_t *states = work->states + (size_t)(y - box.y) * box.width + x;
            tr_host_read_values(&work->reader, box.x + x, y, count, values);
            for (size_t i = 0; i < count; i++)
                states[i] = values[i] >= box.least && values[i] <= DBL_MAX ? ABOVE : BELOW;
        }
}

static bool push(flooding *work, uint32_t seed, tr_error *error)
{
    if (work->seed_count == work->seed_capacity) {
        const size_t capacity = 2 * work->seed_capacity + 1024;
        uint32_t *seeds = tr_resize(work->seeds, capacity, sizeof *seeds, error);
        if (!seeds)
            return false;
        work->seeds = seeds;
        work->seed_capacity = capacity;
    }
    work->seeds[work->seed_count++] = seed;
    return true;
}

/* One seed for each run of row y that is above the threshold between two columns. */
static bool push_runs(flooding *work, uint32_t y, uint32_t left, uint32_t right, tr_error *error)
{
    const uint8_t *row = work->states + (size_t)y * work->box.width;
    for (uint32_t x = left; x <= right; x++)
        if (row[x] == ABOVE && (x == left || row[x - 1] != ABOVE) &&
            !push(work, y * work->box.width + x, error))
            return false;
    return true;
}

static bool flood(flooding *work, tr_error *error)
{
    const uint32_t width = work->box.width;
    bool going = push(work, work->box.start, error);
    while (going && work->seed_count > 0) {
        const uint32_t seed = work->seeds[--work->seed_count], y = seed / width;
        uint8_t *row = work->states + (size_t)y * width;
        uint32_t left = seed % width, right = left;
        if (row[left] != ABOVE)
            continue;
        while (left > 0 && row[left - 1] == ABOVE)
            left--;
        while (right + 1 < width && row[right + 1] == ABOVE)
            right++;
        memset(row + left, IN_SPOT, right - left + 1);
        left -= left > 0;
        right += right + 1 < width;
        going = tr_progress_check(work->reader.job->progress, error) &&
                (y == 0 || push_runs(work, y - 1, left, right, error)) &&
                (y + 1 == work->box.height || push_runs(work, y + 1, left, right, error));
    }
    return going;
}

static void add_run(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                    uint32_t count, void *accumulator, bool each)
{
    (void)each;
    const flooding *work = settings;
    const tr_spot_settings box = work->box;
    uint8_t *states = work->states + (size_t)(y - box.y) * box.width + (x - box.x);
    double values[TR_RUN];
    tr_host_read_values(reader, x, y, count, values);
    tr_spot_accumulator run;
    tr_accumulators_start(&tr_spot_accumulator_kind, &run, 1);
    for (uint32_t i = 0; i < count; i++) {
        states[i] = states[i] == IN_SPOT; /* which leaves the mask */
        if (states[i])
            tr_spot_accumulator_add(&run, values[i], x - box.x + i, y - box.y);
    }
    run.skipped = count - run.count;
    tr_spot_accumulator_merge(accumulator, &run);
}

bool tr_host_spot(tr_device *device, const tr_job *job, const tr_spot_settings *settings,
                  tr_spot_accumulator *accumulator, uint8_t *mask, tr_error *error)
{
    uint8_t *own = mask ? NULL : tr_alloc_pages(tr_rect_area(job->region), error);
    flooding work = {.box = *settings};
    work.states = mask ? mask : own;
    bool done = work.states && tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
                tr_host_for_bands(job, tr_host_band_count(job, 0), mark, &work, error);
    const double began = tr_clock_ms();
    done = done && flood(&work, error);
    job->timing->kernel_ms += tr_clock_ms() - began;
    const tr_host_fold fold = {
        .kind = &tr_spot_accumulator_kind, .add = add_run, .settings = &work};
    done = done && tr_host_run_fold(device, job, &fold, TR_AXIS_DEFAULT, accumulator, error);
    free(work.seeds);
    tr_free_pages(own);
    return done;
}
