/* An image in which each pixel holds the number of its region, as segmentation programs write. */
#pragma once

#include "model/image.h"
#include "model/region.h"

/* A new list, in rising order of label. It fails if there is none. */
tr_regions *tr_regions_from_labels(const tr_image *image, tr_error *error);
