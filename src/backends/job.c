#include "backends/job.h"

#include <math.h>

/* One rounding where doubles hold both operands; beyond that, the wider type avoids a second. */
static double quotient(uint64_t numerator, uint64_t denominator)
{
    if (numerator < UINT64_C(1) << 53)
        return (double)numerator / (double)denominator;
    return (double)((long double)numerator / (long double)denominator);
}

tr_cell tr_job_sum_cell(const tr_job *job, tr_total sum)
{
    if (tr_job_is_exact(job))
        return sum.whole % job->mix.divisor == 0
                   ? tr_cell_unsigned(sum.whole / job->mix.divisor)
                   : tr_cell_real(quotient(sum.whole, job->mix.divisor));
    return tr_cell_real(sum.real);
}

tr_cell tr_job_mean_cell(const tr_job *job, tr_total sum, uint64_t count)
{
    if (count == 0)
        return tr_cell_empty();
    return tr_cell_real(tr_job_is_exact(job) ? quotient(sum.whole, count * job->mix.divisor)
                                             : sum.real / (double)count);
}

static tr_total narrow(const tr_job *job, tr_wide_sum sum)
{
    if (tr_job_is_exact(job))
        return (tr_total){.whole = (uint64_t)sum.rounded + (uint64_t)(int64_t)sum.rest};
    return (tr_total){.real = sum.rounded + sum.rest};
}

tr_cell tr_job_wide_sum_cell(const tr_job *job, tr_wide_sum sum)
{
    /* Wider integers than 32 bits may have been rounded on the device already. */
    if (tr_job_is_exact(job) || !tr_job_is_whole(job) ||
        (job->image->info.bits > 32 && fabs(sum.rounded) > 0x1p53) || !(fabs(sum.rounded) < 0x1p64))
        return tr_job_sum_cell(job, narrow(job, sum));
    const uint64_t rest = (uint64_t)(int64_t)sum.rest;
    return sum.rounded >= 0x1p62 ? tr_cell_unsigned((uint64_t)sum.rounded + rest)
                                 : tr_cell_integer((int64_t)sum.rounded + (int64_t)sum.rest);
}

tr_cell tr_job_wide_mean_cell(const tr_job *job, tr_wide_sum sum, uint64_t count)
{
    return tr_job_mean_cell(job, narrow(job, sum), count);
}

double tr_job_threshold(const tr_job *job, double least)
{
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
