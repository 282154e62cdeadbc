/* Saturated pixels, which flatten a peak and make it read too wide. */
#include "operations/moments.h"

#include "operations/operations.h"

#include <inttypes.h>
#include <math.h>

#define LEAST_AT_A_SENSOR_LIMIT 3 /* fewer may be there by chance */

/* Sensors of 8 to 14 bits are often stored in 16, at either end of the word. */
static bool is_limit(const tr_image_info *info, double value)
{
    if (!info->whole_numbers)
        return false;
    for (uint32_t bits = 8; bits < 16 && info->bits == 16; bits += 2)
        if (value == (1U << bits) - 1 || value == 65536 - (65536U >> bits))
            return true;
    return value == info->full_scale;
}

static bool is_clipped(const tr_image_info *info, double value, uint64_t count)
{
    return is_limit(info, value) &&
           count >= (value == info->full_scale ? 1 : LEAST_AT_A_SENSOR_LIMIT);
}

static bool is_measured(const tr_job *job, uint32_t channel)
{
    return job->mix.divisor == 1 ? channel == job->mix.picked : job->mix.weights[channel] > 0;
}

bool tr_find_clipping(tr_device *device, const tr_job *job, const tr_moments_settings *area,
                      bool always_count, tr_clipping *clipping, tr_error *error)
{
    const tr_image_info *info = &job->image->info;
    tr_job stored = *job;
    stored.correction = NULL;
    stored.region = tr_moments_box(job, area);
    *clipping = (tr_clipping){0};
    if (tr_rect_is_empty(stored.region) || !(info->whole_numbers || always_count))
        return true;
    for (uint32_t channel = 0; channel < info->channels; channel++) {
        if (!is_measured(job, channel))
            continue;
        stored.mix = (tr_mix){.divisor = 1, .picked = channel};
        stored.mix.weights[channel] = 1;
        tr_stats_accumulator all;
        if (!tr_gather_stats(device, &stored, TR_AXIS_DEFAULT, &all, error))
            return false;
        if (all.count == 0 || !(always_count || is_limit(info, all.max)))
            continue;
        tr_moments_settings highest = *area;
        tr_moments_accumulator accumulator;
        highest.low = highest.high = highest.offset = all.max;
        if (!tr_gather_moments(device, &stored, &highest, &accumulator, error))
            return false;
        const tr_clipping found = {accumulator.count, is_clipped(info, all.max, accumulator.count),
                                   info->whole_numbers && all.max >= 0.98 * info->full_scale};
        if (found.at_limit != clipping->at_limit ? found.at_limit : found.count > clipping->count)
            *clipping = found;
    }
    return true;
}

static tr_moments_settings area_of(const tr_job *job, const tr_shape *shape)
{
    tr_moments_settings area = tr_moments_over(job->region);
    if (shape->kind != TR_SHAPE_LINE)
        return area;
    const double dx = shape->to.x - shape->from.x, dy = shape->to.y - shape->from.y;
    area.x = shape->from.x + dx / 2;
    area.y = shape->from.y + dy / 2;
    area.cosine = cos(atan2(dy, dx));
    area.sine = sin(atan2(dy, dx));
    area.half_length = hypot(dx, dy) / 2 + 0.5;
    area.half_width = TR_MAX(shape->width, 1) / 2.0;
    return area;
}

bool tr_warn_of_clipping(tr_device *device, const tr_job *job, const tr_shape *shape,
                         tr_result *result, tr_error *error)
{
    const tr_moments_settings area = area_of(job, shape);
    tr_clipping clipping;
    if (!tr_find_clipping(device, job, &area, false, &clipping, error))
        return false;
    if (clipping.at_limit)
        tr_result_warn(result, "%" PRIu64 " %s saturated", clipping.count,
                       clipping.count == 1 ? "pixel is" : "pixels are");
    return true;
}
