/* Which points of a line can be inside, so that the others need not be tried. */
#pragma once

#include "backends/shared.h"
#include "model/rect.h"

/* Step number `index` of `centres`, narrowed to the points within a pixel of an area's pixels.
 * tr_line_locate still has the last word on each. If there are none, `first` equals `end`. */
tr_line_step tr_line_step_near(const tr_line_settings *line, const double *centres, uint32_t index,
                               tr_rect area);
