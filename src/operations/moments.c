#include "operations/moments.h"

#include "backends/accumulator.h"
#include "numerics/order.h"

#include <float.h>
#include <math.h>

#define CORNER_SHARE 0.035
#define WILD_SDS 5
#define CLIPPING_ROUNDS 4

tr_moments_settings tr_moments_over(tr_rect rect)
{
    return (tr_moments_settings){.x = rect.x + (rect.width - 1.0) / 2,
                                 .y = rect.y + (rect.height - 1.0) / 2,
                                 .cosine = 1,
                                 .half_length = (rect.width - 1.0) / 2,
                                 .half_width = (rect.height - 1.0) / 2,
                                 .low = -DBL_MAX,
                                 .high = DBL_MAX};
}

tr_rect tr_moments_box(const tr_job *job, const tr_moments_settings *area)
{
    const tr_rect region = job->region;
    const double cosine = fabs(area->cosine), sine = fabs(area->sine);
    const double across = area->half_length * cosine + area->half_width * sine + 1e-6;
    const double down = area->half_length * sine + area->half_width * cosine + 1e-6;
    const double left = fmax(ceil(area->x - across), region.x);
    const double top = fmax(ceil(area->y - down), region.y);
    const double right = fmin(floor(area->x + across) + 1, (double)region.x + region.width);
    const double bottom = fmin(floor(area->y + down) + 1, (double)region.y + region.height);
    if (right <= left || bottom <= top)
        return (tr_rect){0};
    return (tr_rect){(int32_t)left, (int32_t)top, (uint32_t)(right - left),
                     (uint32_t)(bottom - top)};
}

bool tr_gather_moments(tr_device *device, const tr_job *job, const tr_moments_settings *area,
                       tr_moments_accumulator *accumulator, tr_error *error)
{
    tr_job boxed = *job;
    boxed.region = tr_moments_box(job, area);
    *accumulator = (tr_moments_accumulator){0};
    return tr_rect_is_empty(boxed.region) ||
           (device->backend->moments(device, &boxed, area, accumulator, error) &&
            tr_check_visited(device, &boxed, accumulator->visited, error));
}

typedef struct {
    double count, mean, sd;
} patch;

/* The first round only finds an offset, so that the squares of the later ones keep their digits. */
static bool read_corner(tr_device *device, const tr_job *job, tr_rect corner, patch *found,
                        tr_error *error)
{
    tr_moments_settings area = tr_moments_over(corner);
    *found = (patch){0, NAN, NAN};
    for (uint32_t round = 0; round < CLIPPING_ROUNDS; round++) {
        tr_moments_accumulator accumulator;
        if (!tr_gather_moments(device, job, &area, &accumulator, error))
            return false;
        const double count = (double)accumulator.count, shift = accumulator.sum / count;
        if (!isfinite(shift) || !isfinite(accumulator.squares) ||
            (round > 1 && count == found->count))
            break;
        *found = (patch){count, area.offset + shift,
                         sqrt(fmax(accumulator.squares / count - shift * shift, 0))};
        area.offset = found->mean;
        const double reach = fmax(WILD_SDS * found->sd, tr_job_quantum(job) * 1.5);
        area.low = round ? fmax(found->mean - reach, -DBL_MAX) : area.low;
        area.high = round ? fmin(found->mean + reach, DBL_MAX) : area.high;
    }
    return true;
}

static uint32_t corner_side(uint32_t side)
{
    return TR_MAX((uint32_t)(CORNER_SHARE * side), TR_MIN(4, TR_MAX(side / 8, 1)));
}

bool tr_corner_background(tr_device *device, const tr_job *job, double *level, double *noise,
                          tr_error *error)
{
    const tr_rect region = job->region;
    const uint32_t width = corner_side(region.width), height = corner_side(region.height);
    patch corners[4];
    double means[4], sds[4];
    size_t count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const tr_rect corner = {region.x + (int32_t)(i % 2 * (region.width - width)),
                                region.y + (int32_t)(i / 2 * (region.height - height)), width,
                                height};
        if (!read_corner(device, job, corner, &corners[count], error))
            return false;
        means[count] = corners[count].mean;
        sds[count] = corners[count].sd;
        count += corners[count].count > 0;
    }
    const double middle = tr_median(means, count), lit = middle + 3 * tr_median(sds, count);
    double pixels = 0, sum = 0, squares = 0;
    for (const patch *corner = corners; corner < corners + count; corner++) {
        const double apart = corner->mean - middle, share = corner->mean > lit ? 0 : corner->count;
        pixels += share;
        sum += share * apart;
        squares += share * (corner->sd * corner->sd + apart * apart);
    }
    *level = middle + sum / pixels;
    *noise = count ? sqrt(fmax(squares / pixels - (sum / pixels) * (sum / pixels), 0)) : NAN;
    return true;
}
