/* How a frame's samples become the measured values: the mix, the dark and the flat, vignetting, the
 * unit, and a second image, in that order. */
#pragma once

#include "analysis/pixels.h"

/* Fills in the mix, the correction and the scaling of a job that has its image and its timing. The
 * caller releases the correction, after a failure too. */
bool tr_prepare_values(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                       tr_job *job, tr_error *error);

/* Makes jobs like `model` for linear red, green and blue, in proportion to the light. The caller
 * starts them as {0}, and releases their corrections and masks, after a failure too. */
bool tr_prepare_colours(tr_pixel_caches *caches, const tr_arguments *arguments, const tr_job *model,
                        tr_job colours[3], tr_error *error);

/* Adds to `*saturated`, which may be NULL before and after, the `usable` pixels that are saturated
 * in the second image, if there is one. */
bool tr_add_saturated_in_second(tr_pixel_caches *caches, const tr_arguments *arguments,
                                const tr_job *job, const tr_mask *usable, tr_mask **saturated,
                                tr_error *error);
