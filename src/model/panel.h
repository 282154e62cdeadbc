/* A flat rectangle that is seen at an angle, given by its corners in the image: X,Y four times,
 * clockwise from its top left. */
#pragma once

#include "model/shape.h"

#include <stdbool.h>

/* Whether they go clockwise, as displayed, round a convex shape. */
bool tr_panel_is_valid(const double corners[8]);

/* Where a place on a valid panel lies in the image. `across` and `down` run from 0 to 1. */
tr_point tr_panel_point(const double corners[8], double across, double down);
