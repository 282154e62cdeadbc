/* The ROIs of one of ImageJ's files, with the names that its ROI Manager lists for them. */
#pragma once

#include "formats/common/input.h"
#include "formats/regions/roi.h"

/* Starts as {0}. Every ROI has a name of its own, in valid UTF-8. */
typedef struct {
    tr_roi *rois;
    size_t count;
    size_t point_count; /* in all their paths */
} tr_roi_set;

/* Reads a .roi file or a zip of them. Any other content leaves the set empty, and is no failure.
 * Clear the set even if this fails. */
bool tr_roi_set_read(const tr_input *input, const char *path, tr_roi_set *set, tr_error *error);
void tr_roi_set_clear(tr_roi_set *set);
