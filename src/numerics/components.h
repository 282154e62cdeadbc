/* The connected parts of a set of pixels. */
#pragma once

#include "model/region.h"

/* The 8-connected sets of at least `least_area` pixels, without names, in the reading order of
 * their first pixels. The caller owns the list. */
tr_regions *tr_find_components(const tr_mask *mask, uint64_t least_area, tr_error *error);
