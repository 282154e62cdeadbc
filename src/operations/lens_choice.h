/* Which lens took an image: from the arguments, or else from Radiance's VIEW line. */
#pragma once

#include "model/arguments.h"
#include "model/image.h"
#include "numerics/lens.h"

extern const tr_parameter tr_parameter_projection, tr_parameter_fov;

/* Refuses a --fov that the given --projection cannot have, as TR_ERROR_USAGE. */
bool tr_check_lens_arguments(const tr_arguments *arguments, tr_error *error);

/* If the two together do not settle it, the error says what to supply. */
bool tr_choose_lens(const tr_arguments *arguments, const tr_image_info *info, tr_lens *lens,
                    tr_error *error);
