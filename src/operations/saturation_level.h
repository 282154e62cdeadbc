/* The parameters that say at which level a pixel is clipped. */
#pragma once

#include "model/arguments.h"
#include "model/image.h"

extern const tr_parameter tr_parameter_bits, tr_parameter_saturation;

/* Whether either was given. It serves as a column's `when`. */
bool tr_has_saturation_level(const tr_arguments *arguments);

/* Refuses both at once, as TR_ERROR_USAGE. With an image, which may be NULL, it also refuses a
 * number of bits for calibrated values. */
bool tr_check_saturation_level(const tr_arguments *arguments, const tr_image_info *info,
                               tr_error *error);

/* The level that was given, or else the one that the file declares; 0 if it must be guessed. */
double tr_saturation_level(const tr_arguments *arguments, const tr_image_info *info);
