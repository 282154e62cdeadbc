#include "compute/job.h"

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

double tr_job_value(const tr_job *job, uint32_t x, uint32_t y)
{
    const double mixed = tr_mix_pixel(&job->mix, job->image, x, y);
    if (!job->correction)
        return mixed;
    return (mixed - tr_image_sample(job->correction, x, y, 0)) *
           tr_image_sample(job->correction, x, y, 1);
}
