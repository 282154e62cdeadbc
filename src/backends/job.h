/* The pixels that a device is asked to reduce. */
#pragma once

#include "backends/shared.h"
#include "base/progress.h"
#include "model/mask.h"
#include "model/shape.h"
#include "model/table.h"
#include "model/timing.h"
#include "model/values.h"

typedef struct {
    tr_image *image;
    tr_rect region; /* inside the image, and not empty */
    tr_mask *mask;  /* the pixels that count, or NULL for all. Its box holds the region */
    tr_mix mix;
    tr_image *correction; /* or NULL. Two f64 channels: value = (mixed − offset) × gain */
    bool one_thread;      /* the caller has already spread its work over the cores */
    tr_progress *progress;
    tr_timing *timing; /* the device adds its times to this */
} tr_job;

/* Whether values are integers, to be summed as such. They are then `mix.divisor` times too large.
 */
static inline bool tr_job_is_exact(const tr_job *job)
{
    return !tr_sample_is_float(job->image->info.sample) && !job->mix.linear && !job->correction;
}

/* Whether a pixel of the region can be left out, by the mask or for not being finite. */
static inline bool tr_job_may_skip(const tr_job *job)
{
    return job->mask || !tr_job_is_exact(job);
}

/* The two kinds of job that the sums have quicker ways for: one channel, taken as it is stored. */
static inline bool tr_job_is_grey_integers(const tr_job *job)
{
    return tr_job_is_exact(job) && job->image->info.channels == 1;
}

static inline bool tr_job_is_grey_floats(const tr_job *job)
{
    const tr_image_info *info = &job->image->info;
    return info->sample == TR_SAMPLE_F32 && info->channels == 1 && !job->correction;
}

/* What a device's values must be divided by. */
static inline uint32_t tr_job_divisor(const tr_job *job)
{
    return tr_job_is_exact(job) ? job->mix.divisor : 1;
}

/* Whether the measured values are whole numbers, in whatever type they are held. */
static inline bool tr_job_is_whole(const tr_job *job)
{
    return job->image->info.whole_numbers && job->mix.divisor == 1 && !job->mix.linear &&
           (!job->correction || job->correction->info.whole_numbers);
}

/* The step between a device's values for grey pixels; 0 if they have none. */
static inline double tr_job_quantum(const tr_job *job)
{
    return job->image->info.whole_numbers && !job->mix.linear ? tr_job_divisor(job) : 0;
}

/* For messages. */
static inline const char *tr_job_area_name(const tr_job *job)
{
    return tr_rect_equal(job->region, tr_image_bounds(job->image)) ? "image" : "region";
}

/* A sum as a device gives it: `whole` if the job is exact, else `real`. */
typedef union {
    uint64_t whole;
    double real;
} tr_total;

static inline void tr_total_add(tr_total *total, tr_total more, bool exact)
{
    if (exact)
        total->whole += more.whole;
    else
        total->real += more.real;
}

/* A sum that was kept in a double, in that form. */
static inline tr_total tr_job_total(const tr_job *job, double sum)
{
    return tr_job_is_exact(job) ? (tr_total){.whole = (uint64_t)sum} : (tr_total){.real = sum};
}

/* The bytes of the image in part of the region. */
static inline uint64_t tr_job_bytes(const tr_job *job, tr_rect part)
{
    return tr_rect_area(part) * (job->image->row_bytes / job->image->info.width);
}

/* The cells for a sum, with every digit if it is whole, and for its mean over `count` values. */
tr_cell tr_job_sum_cell(const tr_job *job, tr_total sum);
tr_cell tr_job_mean_cell(const tr_job *job, tr_total sum, uint64_t count);

/* The same for a sum from an accumulator. */
tr_cell tr_job_wide_sum_cell(const tr_job *job, tr_wide_sum sum);
tr_cell tr_job_wide_mean_cell(const tr_job *job, tr_wide_sum sum, uint64_t count);

/* The smallest of a device's values whose measured value is at least `least`. */
double tr_job_threshold(const tr_job *job, double least);

/* One pixel's measured value, worked out here and already divided. It is not finite if the pixel is
 * skipped. */
double tr_job_value(const tr_job *job, uint32_t x, uint32_t y);
