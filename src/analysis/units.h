/* The parameters that give values a unit, and what they come to for one image. */
#pragma once

#include "model/arguments.h"
#include "model/result.h"
#include "model/scaling.h"

extern const tr_parameter tr_parameter_factor, tr_parameter_offset, tr_parameter_unit;

/* --luminance, those three, and NULL. */
extern const tr_parameter *const tr_unit_parameters[];

/* From an image's corrected values to those in the unit. The factor may be negative. It fails, and
 * says what to supply, if a luminance is wanted that the image cannot give. */
bool tr_scaling_for(const tr_arguments *arguments, const tr_image_info *info, tr_scaling *scaling,
                    tr_error *error);

/* The unit of the measured values, or "". It is borrowed from the arguments or the description. */
const char *tr_unit_for(const tr_arguments *arguments, const tr_image_info *info);

/* Whether the values are a luminance that rests on a camera's exposure alone. */
bool tr_is_estimate(const tr_arguments *arguments, const tr_image_info *info);

/* Adds the doubts that there are about a luminance. */
void tr_warn_of_units(const tr_arguments *arguments, const tr_image_info *info, tr_result *result);

/* Whether a picture of this image is best shown with --luminance added: the file declares its
 * luminance, and the arguments ask for no other values. */
bool tr_suggests_luminance(const tr_arguments *arguments, const tr_image_info *info);
