/* The border of a region's pixels, as closed loops along the pixels' edges. */
#pragma once

#include "formats/regions/roi_path.h"
#include "model/region.h"

/* Fills an empty path with the loops' corners, in ImageJ's coordinates. A point of NaN ends each
 * loop, and the even-odd rule gives the pixels back. Free the points after a failure too. */
bool tr_trace_border(const tr_region *region, tr_roi_path *path, tr_error *error);
