/* One flag, which threads only ever set, and which stops them all. */
#include "backends/host/internal.h"

#include <float.h>

typedef struct {
    tr_host_reader reader;
    double least;
    atomic_bool found;
} seeking;

TR_VECTORISED static bool any_in_run(const double *values, uint32_t count, double least)
{
    uint64_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= (values[i] >= least) & (values[i] <= DBL_MAX);
    return found;
}

/* Grey integers need not become doubles. */
TR_VECTORISED static uint16_t highest_grey(const void *stored, bool wide, size_t count)
{
    uint8_t byte = 0;
    uint16_t word = 0;
    for (size_t i = 0; !wide && i < count; i++)
        byte = TR_MAX(byte, ((const uint8_t *)stored)[i]);
    for (size_t i = 0; wide && i < count; i++)
        word = TR_MAX(word, ((const uint16_t *)stored)[i]);
    return wide ? word : byte;
}

static bool any_in_row(const seeking *work, uint32_t y)
{
    const tr_job *job = work->reader.job;
    const tr_rect region = job->region;
    if (tr_job_is_grey_integers(job) && !job->mask) {
        const bool wide = job->image->info.sample == TR_SAMPLE_U16;
        const uint8_t *row = tr_image_row(job->image, y);
        return highest_grey(row + ((size_t)region.x << wide), wide, region.width) >= work->least;
    }
    double values[TR_RUN];
    bool found = false;
    for (uint32_t x = 0; x < region.width && !found; x += TR_RUN) {
        const uint32_t count = TR_MIN(region.width - x, TR_RUN);
        tr_host_read_values(&work->reader, region.x + x, y, count, values);
        found = any_in_run(values, count, work->least);
    }
    return found;
}

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    seeking *work = context;
    for (uint32_t y = top; y < bottom && !atomic_load(&work->found); y++)
        if (any_in_row(work, y))
            atomic_store(&work->found, true);
}

bool tr_host_any(tr_device *device, const tr_job *job, double least, bool *found, tr_error *error)
{
    seeking work = {.least = least};
    const bool done = tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
                      tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
    *found = atomic_load(&work.found);
    return done;
}
