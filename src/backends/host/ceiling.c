/* Only reads, four rows side by side: the speed that no reduction can beat. */
#include "backends/host/internal.h"

#include <string.h>

typedef struct {
    const tr_image *image;
    _Atomic uint32_t checksum;
} reading;

TR_INLINE uint32_t read_rows(const uint8_t *bytes, size_t pitch, size_t rows)
{
    tr_host_words words = {0};
    size_t at = 0;
    for (; at + sizeof words <= pitch; at += sizeof words)
        for (size_t row = 0; row < rows; row++) {
            tr_host_words more;
            __builtin_prefetch(bytes + row * pitch + at + TR_READ_AHEAD, 0, 3);
            memcpy(&more, bytes + row * pitch + at, sizeof more);
            words += more;
        }
    uint32_t sum = 0;
    for (size_t lane = 0; lane < sizeof words / sizeof sum; lane++)
        sum += words[lane];
    for (; at < pitch; at++)
        for (size_t row = 0; row < rows; row++)
            sum += (uint32_t)bytes[row * pitch + at] << 8 * (at % 4);
    return sum;
}

TR_VECTORISED static void visit(void *context, uint32_t band, uint32_t top, uint32_t bottom)
{
    (void)band;
    reading *work = context;
    uint32_t sum = 0, y = top;
    for (; y + 4 <= bottom; y += 4)
        sum += read_rows(tr_image_row(work->image, y), work->image->row_bytes, 4);
    for (; y < bottom; y++)
        sum += read_rows(tr_image_row(work->image, y), work->image->row_bytes, 1);
    atomic_fetch_add(&work->checksum, sum);
}

bool tr_host_read_all(tr_device *device, const tr_job *job, uint32_t *checksum, tr_error *error)
{
    (void)device;
    reading work = {.image = job->image};
    const bool done = tr_host_for_bands(job, tr_host_band_count(job, 0), visit, &work, error);
    *checksum = atomic_load(&work.checksum);
    return done;
}
