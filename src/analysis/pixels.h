/* From a frame and a measurement's arguments to the pixels that an operation is given. What takes
 * time is kept, so that the next frame or the next measurement finds it ready. */
#pragma once

#include "analysis/regions.h"
#include "operations/run.h"

/* For any number of threads. */
typedef struct {
    tr_cache corrections, planes, region_sets, usable, measured, saturated, transparent,
        region_masks;
} tr_pixel_caches;

void tr_pixel_caches_init(tr_pixel_caches *caches);
void tr_pixel_caches_clear(tr_pixel_caches *caches);

/* The regions on an image of this size, for the caller to release. */
tr_region_set *tr_prepare_regions(tr_pixel_caches *caches, const tr_arguments *arguments,
                                  tr_rect bounds, tr_error *error);

/* Fills in the mix, and the correction by the dark and the flat, of a job that has its image and
 * its timing. The caller releases the correction, after a failure too. */
bool tr_prepare_correction(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                           tr_job *job, tr_error *error);

/* For such a job: the pixels that are not skipped, and those of them that are saturated. The caller
 * releases the masks, which are NULL for all pixels and for none. */
bool tr_prepare_usable(tr_pixel_caches *caches, const tr_arguments *arguments, tr_device *device,
                       const tr_job *job, tr_mask **usable, tr_error *error);
bool tr_prepare_saturated(tr_pixel_caches *caches, const tr_arguments *arguments, const tr_job *job,
                          const tr_mask *usable, tr_mask **saturated, tr_error *error);

/* Likewise those that are fully transparent. There are none if alpha is what is measured. */
bool tr_prepare_transparent(tr_pixel_caches *caches, const tr_job *job, const tr_mask *usable,
                            tr_mask **transparent, tr_error *error);

/* Those of the usable pixels that are the sites of the job's mix, in the same way. `data`, unless
 * it is NULL, narrows them further. */
bool tr_prepare_measured(tr_pixel_caches *caches, const tr_job *job, tr_mask *usable,
                         const tr_mask *data, tr_mask **measured, tr_error *error);
