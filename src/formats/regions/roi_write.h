/* A region as one of ImageJ's .roi files. */
#pragma once

#include "base/text.h"
#include "model/region.h"

/* Appends the file's bytes. It holds a rectangle or an oval if ImageJ's own has just the region's
 * pixels, and else their traced border. The region must have a pixel. */
bool tr_roi_encode(const tr_region *region, const char *name, tr_text *out, tr_error *error);
