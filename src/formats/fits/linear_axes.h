/* The world coordinates of a FITS image's first two axes, where they are linear. */
#pragma once

#include "formats/fits/library.h"

/* Of the current unit, for columns (0) or rows (1) as they are stored. Returns NULL, or a static
 * string that says why an axis that is declared cannot be used. */
const char *tr_fits_read_linear_axis(fitsfile *file, uint32_t index, tr_linear_axis *axis);
