/* One flag, which threads only ever set, and which stops them all. */
#include "backends/host/internal.h"

typedef struct {
    tr_host_reader reader;
    double least;
    atomic_bool found;
} seeking;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    seeking *work = context;
    const tr_rect region = work->reader.job->region;
    for (uint32_t y = top; y < bottom && !atomic_load(&work->found); y++)
        if (work->reader.loops->any_in_row(&work->reader.pixels, work->least, region.x,
                                           region.x + region.width, y))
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
