/* The parameters that leave pixels out of every region, and the mask of those that remain. */
#pragma once

#include "backends/device.h"
#include "model/arguments.h"

/* The content of --mask is a tr_mask as large as its image. */
extern const tr_parameter tr_parameter_exclude, tr_parameter_mask, tr_parameter_valid;

/* Ends in NULL. */
extern const tr_parameter *const tr_skip_parameters[];

bool tr_skips_pixels(const tr_arguments *arguments);

/* Whether the mask depends on the frame's own pixels, and not only on its size. */
bool tr_skips_by_value(const tr_arguments *arguments);

/* The pixels of the job's whole image that are not skipped, for the caller to release. The device
 * is needed only for --valid. */
tr_mask *tr_find_usable(const tr_arguments *arguments, tr_device *device, const tr_job *job,
                        tr_error *error);
