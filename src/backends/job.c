#include "backends/job.h"

#include <math.h>
#include <string.h>

tr_strip tr_job_strip(const tr_job *job)
{
    const tr_image_info *info = &job->image->info;
    tr_strip strip = {
        .divisor = job->mix.divisor,
        .inverse_divisor = 1.0 / job->mix.divisor,
        .picked = job->mix.divisor == 1 ? job->mix.picked : TR_PICK_LUMA,
        .x = (uint32_t)job->region.x,
        .y = (uint32_t)job->region.y,
        .width = job->region.width,
        .height = job->region.height,
        .image_width = info->width,
        .image_height = info->height,
        .mask_left = job->mask ? (uint32_t)job->mask->box.x / 64 * 64 : 0,
    };
    memcpy(strip.weights, job->mix.weights, sizeof strip.weights);
    return strip;
}

/* One rounding where doubles hold both operands; beyond that, the wider type avoids a second. */
static double quotient(uint64_t numerator, uint64_t denominator)
{
    if (numerator < UINT64_C(1) << 53)
        return (double)numerator / (double)denominator;
    return (double)((long double)numerator / (long double)denominator);
}

static tr_cell unscaled_sum(const tr_job *job, tr_total sum)
{
    if (tr_job_is_exact(job))
        return sum.whole % job->mix.divisor == 0
                   ? tr_cell_unsigned(sum.whole / job->mix.divisor)
                   : tr_cell_real(quotient(sum.whole, job->mix.divisor));
    return tr_cell_real(sum.real);
}

/* A long double holds any integer sum, so whole factors and offsets keep every digit. */
static tr_cell scale_sum(tr_scaling scaling, tr_cell sum, uint64_t count)
{
    if (!tr_scaling_is_set(scaling) || sum.kind == TR_CELL_EMPTY)
        return sum;
    const long double own = sum.kind == TR_CELL_UNSIGNED  ? (long double)sum.unsigned_integer
                            : sum.kind == TR_CELL_INTEGER ? (long double)sum.integer
                                                          : sum.real;
    const long double product = scaling.factor * own, shift = scaling.offset * (long double)count;
    const bool whole = sum.kind != TR_CELL_REAL && scaling.factor == floor(scaling.factor) &&
                       scaling.offset == floor(scaling.offset) &&
                       fabsl(product) + fabsl(shift) < 0x1p63L;
    return whole ? tr_cell_integer((int64_t)(product + shift))
                 : tr_cell_real((double)(product + shift));
}

tr_cell tr_job_sum_cell(const tr_job *job, tr_total sum, uint64_t count)
{
    return scale_sum(job->scaling, unscaled_sum(job, sum), count);
}

tr_cell tr_job_mean_cell(const tr_job *job, tr_total sum, uint64_t count)
{
    if (count == 0)
        return tr_cell_empty();
    const double mean = tr_job_is_exact(job) ? quotient(sum.whole, count * job->mix.divisor)
                                             : sum.real / (double)count;
    return tr_cell_real(tr_scaled(job->scaling, mean));
}

static tr_total narrow(const tr_job *job, tr_wide_sum sum)
{
    if (tr_job_is_exact(job))
        return (tr_total){.whole = (uint64_t)sum.rounded + (uint64_t)(int64_t)sum.rest};
    return (tr_total){.real = sum.rounded + sum.rest};
}

static tr_cell unscaled_wide_sum(const tr_job *job, tr_wide_sum sum)
{
    /* Wider integers than 32 bits may have been rounded on the device already. */
    if (tr_job_is_exact(job) || !tr_job_is_whole(job) ||
        (job->image->info.bits > 32 && fabs(sum.rounded) > 0x1p53) || !(fabs(sum.rounded) < 0x1p64))
        return unscaled_sum(job, narrow(job, sum));
    const uint64_t rest = (uint64_t)(int64_t)sum.rest;
    return sum.rounded >= 0x1p62 ? tr_cell_unsigned((uint64_t)sum.rounded + rest)
                                 : tr_cell_integer((int64_t)sum.rounded + (int64_t)sum.rest);
}

tr_cell tr_job_wide_sum_cell(const tr_job *job, tr_wide_sum sum, uint64_t count)
{
    const tr_job unscaled = tr_job_unscaled(job);
    return scale_sum(job->scaling, unscaled_wide_sum(&unscaled, sum), count);
}

tr_cell tr_job_wide_mean_cell(const tr_job *job, tr_wide_sum sum, uint64_t count)
{
    return tr_job_mean_cell(job, narrow(job, sum), count);
}

/* The double at a place in the order of all doubles, where 0 is at 0. */
static double double_at(int64_t place)
{
    const uint64_t bits = place < 0 ? (uint64_t)-place | UINT64_C(1) << 63 : (uint64_t)place;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* The smallest number that is scaled to `least` or more. Solving for it would round, and put a
 * pixel whose value is the threshold itself on either side. */
static double unscaled_threshold(tr_scaling scaling, double least)
{
    if (!tr_scaling_is_set(scaling) || !isfinite(least))
        return least;
    int64_t high = INT64_C(0x7ff) << 52, low = -high; /* the infinities */
    while (low + 1 < high) {
        const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (tr_scaled(scaling, double_at(middle)) >= least)
            high = middle;
        else
            low = middle;
    }
    return double_at(high);
}

double tr_job_threshold(const tr_job *job, double least)
{
    least = unscaled_threshold(job->scaling, least);
    const double divisor = tr_job_divisor(job);
    if (divisor == 1 || !(fabs(least) < 0x1p32))
        return least;
    double whole = floor(least * divisor) - 1;
    while (whole / divisor < least)
        whole++;
    return whole;
}

double tr_job_value(const tr_job *job, uint32_t x, uint32_t y)
{
    if (!tr_mask_holds(job->mask, x, y))
        return NAN;
    const double mixed = tr_mix_pixel(&job->mix, job->image, x, y);
    if (!job->correction)
        return mixed;
    return (mixed - tr_image_sample(job->correction, x, y, 0)) *
           tr_image_sample(job->correction, x, y, 1);
}
