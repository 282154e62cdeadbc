#include "backends/sums_check.h"

#include "base/clock.h"

#include <math.h>

static uint64_t add_up(const tr_job *job, const tr_sums *sums, uint32_t first, uint32_t count)
{
    const bool exact = tr_job_is_exact(job);
    uint64_t sum = 0;
    for (uint32_t line = first; line < first + count; line++)
        sum += exact ? sums->totals[line].whole : sums->counts[line];
    return sum;
}

/* A value that all but equals its dark keeps the rounding of both. */
static double taken_off(const tr_job *job, uint32_t x, uint32_t y)
{
    const tr_image *plane = job->correction;
    return plane ? fabs(tr_image_sample(plane, x, y, 0) * tr_image_sample(plane, x, y, 1)) : 0;
}

static bool line_agrees(const tr_job *job, tr_rect line, tr_total total)
{
    double sum = 0, size = 0;
    for (uint32_t y = (uint32_t)line.y; y < line.y + line.height; y++)
        for (uint32_t x = (uint32_t)line.x; x < line.x + line.width; x++) {
            const double value = tr_job_value(job, x, y);
            sum += isfinite(value) ? value : 0;
            size += isfinite(value) ? fabs(value) + taken_off(job, x, y) : 0;
        }
    const double given = tr_job_is_exact(job) ? (double)total.whole / job->mix.divisor : total.real;
    return isinf(size) || fabs(given - sum) <= 1e-6 * size;
}

static bool edges_agree(const tr_job *job, const tr_sums *sums)
{
    const tr_rect all = job->region;
    const tr_rect column = {all.x + (int32_t)all.width - 1, all.y, 1, all.height};
    const tr_rect row = {all.x, all.y + (int32_t)all.height - 1, all.width, 1};
    return line_agrees(job, column, sums->totals[all.width - 1]) &&
           line_agrees(job, row, sums->totals[all.width + all.height - 1]);
}

bool tr_sums_check(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    const tr_rect all = job->region;
    bool right = add_up(job, sums, 0, all.width) == add_up(job, sums, all.width, all.height);
    if (right && device->info.kind != TR_DEVICE_HOST && device->checked_image != job->image->id) {
        const double began = tr_clock_ms();
        right = edges_agree(job, sums);
        device->checked_image = right ? job->image->id : 0;
        job->timing->start_ms += tr_clock_ms() - began;
    }
    return right || tr_fail(error, TR_ERROR_DEVICE, "%s gave wrong sums; choose another device",
                            device->info.id);
}
