/* The mean of frames, sample by sample, as a dark or a flat is made from a stack. */
#pragma once

#include "model/image.h"

/* Starts as {0}. */
typedef struct {
    tr_image *first; /* for as long as it is the only one */
    tr_image *sums;
    tr_sample sample;
    uint32_t *counts;
} tr_mean_image;

/* Refuses a frame whose size, channels, range or meaning is not that of the first. */
bool tr_mean_image_add(tr_mean_image *mean, tr_image *frame, tr_error *error);

/* The mean of at least one frame, for the caller to release. One frame stays as it is. Otherwise it
 * holds doubles, which are NaN where no frame has data. Nothing can be added afterwards. */
tr_image *tr_mean_image_finish(tr_mean_image *mean);

void tr_mean_image_clear(tr_mean_image *mean);
