#include "operations/moments.h"

#include "backends/accumulator.h"

#include <float.h>
#include <math.h>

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

tr_moments_settings tr_moments_around(const tr_ellipse *ellipse, double diameters)
{
    const tr_ellipse_axes axes = tr_axes_of(ellipse);
    const double turn = tr_turn_of_area(axes);
    return (tr_moments_settings){
        .x = ellipse->x,
        .y = ellipse->y,
        .cosine = cos(turn),
        .sine = sin(turn),
        .half_length = diameters / 2 * fmax(axes.major, TR_LEAST_BEAM_WIDTH),
        .half_width = diameters / 2 * fmax(axes.minor, TR_LEAST_BEAM_WIDTH),
        .low = -DBL_MAX,
        .high = DBL_MAX};
}

void tr_moments_subtract(tr_moments_settings *area, const tr_shading *background)
{
    const tr_shading here = tr_shading_about(background, area->x, area->y);
    area->offset = here.terms[0];
    area->slope_x = here.terms[1];
    area->slope_y = here.terms[2];
    area->bend_xx = here.terms[3];
    area->bend_xy = here.terms[4];
    area->bend_yy = here.terms[5];
}

bool tr_moments_hold(const tr_moments_settings *area, double x, double y)
{
    const double dx = x - area->x, dy = y - area->y;
    return fabs(dx * area->cosine + dy * area->sine) <= area->half_length &&
           fabs(dy * area->cosine - dx * area->sine) <= area->half_width;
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

double tr_device_value(const tr_job *job, int64_t x, int64_t y)
{
    const tr_rect region = job->region;
    if ((uint64_t)(x - region.x) >= region.width || (uint64_t)(y - region.y) >= region.height)
        return NAN;
    const double value = tr_job_value(job, (uint32_t)x, (uint32_t)y);
    return tr_job_divisor(job) == 1 ? value : round(value * tr_job_divisor(job));
}

void tr_read_neighbours(const tr_job *job, int64_t x, int64_t y, double values[TR_NEIGHBOURS])
{
    for (int64_t i = 0; i < TR_NEIGHBOURS; i++)
        values[i] = tr_device_value(job, x + TR_NEIGHBOUR_OFFSET(i), y);
}
