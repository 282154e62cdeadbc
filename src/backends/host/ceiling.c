/* Only reads: the speed that no reduction can beat. */
#include "backends/host/internal.h"

typedef struct {
    tr_host_reader reader;
    _Atomic uint32_t checksum;
} reading;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    reading *work = context;
    atomic_fetch_add(&work->checksum,
                     work->reader.loops->read_rows(&work->reader.pixels, top, bottom));
}

bool tr_host_read_all(tr_device *device, const tr_job *job, uint32_t *checksum, tr_error *error)
{
    reading work = {0};
    const bool done = tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
                      tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
    *checksum = atomic_load(&work.checksum);
    return done;
}
