/* Marks the pixels whose values are in a range. Each row has its own words, so bands share none. */
#include "backends/host/internal.h"

typedef struct {
    tr_host_reader reader;
    double least, beyond;
    tr_mask *selected;
} selecting;

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    const selecting *work = context;
    const tr_rect region = work->reader.job->region;
    for (uint32_t y = top; y < bottom; y++)
        work->reader.loops->select_row(&work->reader.pixels, work->least, work->beyond, region.x,
                                       region.x + region.width, y,
                                       tr_mask_word(work->selected, region.x, y));
}

bool tr_host_select(tr_device *device, const tr_job *job, double least, double beyond,
                    tr_mask *selected, tr_error *error)
{
    selecting work = {.least = least, .beyond = beyond, .selected = selected};
    return tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
           tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
}
