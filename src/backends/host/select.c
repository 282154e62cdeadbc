/* Marks the pixels whose values are in a range. Each row has its own words, so bands share none. */
#include "backends/host/internal.h"

#include <float.h>

typedef struct {
    tr_host_reader reader;
    double least, beyond;
    tr_mask *selected;
} selecting;

/* The pixels begin at bit `lead` of the first word. */
TR_VECTORISED static void mark_run(const selecting *work, const double *values, uint32_t count,
                                   uint32_t lead, uint64_t *words)
{
    const double least = work->least, beyond = work->beyond;
    for (uint64_t length; count > 0; count -= length, values += length, lead = 0) {
        length = TR_MIN(count, 64 - lead);
        uint64_t bits = 0;
        for (uint64_t i = 0; i < length; i++)
            bits |= (uint64_t)((values[i] >= least) & (values[i] < beyond)) << i;
        *words++ |= bits << lead;
    }
}

static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    const selecting *work = context;
    const tr_rect region = work->reader.job->region;
    const uint32_t right = (uint32_t)region.x + region.width;
    double values[TR_RUN];
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = (uint32_t)region.x; x < right; x += TR_RUN) {
            const uint32_t count = TR_MIN(right - x, TR_RUN);
            tr_host_read_values(&work->reader, x, y, count, values);
            mark_run(work, values, count, x % 64, tr_mask_word(work->selected, x, y));
        }
}

bool tr_host_select(tr_device *device, const tr_job *job, double least, double beyond,
                    tr_mask *selected, tr_error *error)
{
    /* With a finite lower end, the two comparisons also refuse NaN and both infinities. */
    selecting work = {.least = TR_MAX(least, -DBL_MAX), .beyond = beyond, .selected = selected};
    return tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
           tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
}
