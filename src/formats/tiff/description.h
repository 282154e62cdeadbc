/* What ImageJ, OME and tifffile say in the description of a TIFF's first page. */
#pragma once

#include "model/scale.h"

#include <stdint.h>

typedef struct {
    bool is_imagej;
    bool has_calibration; /* ImageJ would show other values than the stored ones */
    uint64_t images;      /* that a stack claims to hold, or 0 */
    uint64_t samples;     /* in all of a stack that tifffile wrote with one directory, or 0 */
    tr_scale scale;
} tr_tiff_description;

/* `pixel_size` is the first page's, in a unit that the text may name. */
tr_tiff_description tr_tiff_parse_description(const char *text, const double pixel_size[2]);
