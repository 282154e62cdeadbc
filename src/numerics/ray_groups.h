/* Groups pixels by the angles between their rays. */
#pragma once

#include "numerics/lens.h"

/* Pixels at most `angle` radians apart are in one group, and so on in chains. All the mask's pixels
 * must be in view. The groups have no names and are in the reading order of their first pixels. The
 * caller owns the list. */
tr_regions *tr_group_by_angle(const tr_mask *mask, const tr_lens *lens, double angle,
                              tr_error *error);
