/* What is done to each pixel's value after the dark and the flat: vignetting, and the difference
 * from another image or the ratio to it. Each becomes part of a job's correction plane, so the
 * devices and the operations know nothing of it. */
#pragma once

#include "backends/job.h"
#include "base/cache.h"
#include "model/arguments.h"

extern const tr_parameter tr_parameter_vignetting, tr_parameter_circle;

/* Their content is a tr_image. */
extern const tr_parameter tr_parameter_minus, tr_parameter_over;

/* Those four, and NULL. */
extern const tr_parameter *const tr_combining_parameters[];

/* The argument of --minus or of --over, or NULL. */
const tr_argument *tr_second_image_of(const tr_arguments *arguments);

/* Refuses both at once, as TR_ERROR_USAGE. */
bool tr_check_combining(const tr_arguments *arguments, tr_error *error);

/* Each of these replaces the job's correction, which the job's owner releases, with one that is
 * kept in `planes`, a cache of images. */
bool tr_job_remove_vignetting(tr_cache *planes, const tr_arguments *arguments, tr_job *job,
                              tr_error *error);

/* Has the devices apply `part` to each pixel. The job's own scaling is left as it is. */
bool tr_job_fuse_scaling(tr_cache *planes, tr_scaling part, tr_job *job, tr_error *error);

/* `second` is a job of the same size, and each value is first scaled as its own job says. */
bool tr_job_subtract(tr_cache *planes, const tr_job *second, tr_job *job, tr_error *error);
bool tr_job_divide(tr_cache *planes, const tr_job *second, tr_job *job, tr_error *error);
