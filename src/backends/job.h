/* The pixels that a device is asked to reduce. */
#pragma once

#include "backends/shared.h"
#include "base/progress.h"
#include "model/mask.h"
#include "model/scaling.h"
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
    /* Devices ignore this. The functions that turn their sums into values apply it, so integers
     * are still summed exactly. Its factor is never negative. */
    tr_scaling scaling;
    bool one_thread; /* the caller has already spread its work over the cores */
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

/* The scaling's offset, as a number to add to a device's values. */
static inline double tr_job_device_offset(const tr_job *job)
{
    return job->scaling.offset * tr_job_divisor(job) / tr_scaled_difference(job->scaling, 1);
}

/* The same job, with values that are not scaled. */
static inline tr_job tr_job_unscaled(const tr_job *job)
{
    tr_job unscaled = *job;
    unscaled.scaling = (tr_scaling){0};
    return unscaled;
}

/* Whether the measured values are whole numbers, in whatever type they are held. */
static inline bool tr_job_is_whole(const tr_job *job)
{
    return job->image->info.whole_numbers && job->mix.divisor == 1 && !job->mix.linear &&
           (!job->correction || job->correction->info.whole_numbers) &&
           !tr_scaling_is_set(job->scaling);
}

/* The step between a device's values for grey pixels; 0 if they have none. A correction's
 * full_scale says how much it usually widens that. */
static inline double tr_job_quantum(const tr_job *job)
{
    if (!job->image->info.whole_numbers || job->mix.linear)
        return 0;
    return job->correction ? job->correction->info.full_scale : tr_job_divisor(job);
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

/* The bytes of the image in part of the region. */
static inline uint64_t tr_job_bytes(const tr_job *job, tr_rect part)
{
    return tr_rect_area(part) * (job->image->row_bytes / job->image->info.width);
}

/* The whole region as a strip, but for where its buffers begin and their pitches. */
tr_strip tr_job_strip(const tr_job *job);

/* The cells for a sum of `count` values, with every digit if it is whole, and for their mean. */
tr_cell tr_job_sum_cell(const tr_job *job, tr_total sum, uint64_t count);
tr_cell tr_job_mean_cell(const tr_job *job, tr_total sum, uint64_t count);

/* The same for a sum from an accumulator. */
tr_cell tr_job_wide_sum_cell(const tr_job *job, tr_wide_sum sum, uint64_t count);
tr_cell tr_job_wide_mean_cell(const tr_job *job, tr_wide_sum sum, uint64_t count);

/* The smallest of a device's values whose measured value is at least `least`. */
double tr_job_threshold(const tr_job *job, double least);

/* One pixel's value, worked out here and already divided, but not scaled. It is not finite if the
 * pixel is skipped. */
double tr_job_value(const tr_job *job, uint32_t x, uint32_t y);
