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

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    seeking *work = context;
    const tr_rect region = work->reader.job->region;
    double values[TR_RUN];
    for (uint32_t y = top; y < bottom && !atomic_load(&work->found); y++)
        for (uint32_t x = 0; x < region.width; x += TR_RUN) {
            const uint32_t count = TR_MIN(region.width - x, TR_RUN);
            tr_host_read_values(&work->reader, region.x + x, y, count, values);
            if (any_in_run(values, count, work->least))
                atomic_store(&work->found, true);
        }
}

bool tr_host_any(tr_device *device, const tr_job *job, double least, bool *found, tr_error *error)
{
    seeking work = {.least = least};
    const bool done = tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
                      tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
    *found = atomic_load(&work.found);
    return done;
}
