/* The column and row sums of a rectangle that is being dragged. Those of its last place are kept,
 * and the device reads only the strips that it has gained or lost since. This is for exact jobs
 * alone, whose sums do not depend on the way to them. */
#pragma once

#include "backends/device.h"

typedef struct {
    uint64_t image, mask; /* their ids; 0 for none */
    int32_t weights[4];   /* of the mix */
    char device[TR_DEVICE_ID_SIZE];
    tr_rect region;
    tr_sums sums;
    double whole_ms; /* that the kernels took when they last read a whole region */
} tr_kept_region;

/* For one thread at a time. It starts as {0}, but for `quick_ms`, and holds no image. */
typedef struct {
    double quick_ms; /* a region that is read in less is always read whole, so that it is timed */
    tr_kept_region kept[4]; /* a plot of colours has luma, red, green and blue */
    uint32_t oldest;
} tr_kept_sums;

/* The device's sums for the job, checked. If not all of the region was read, the job's timing says
 * so. `kept` may be NULL, and is still good after a failure. */
bool tr_gather_sums(tr_device *device, const tr_job *job, tr_kept_sums *kept, const tr_sums *sums,
                    tr_error *error);

void tr_kept_sums_clear(tr_kept_sums *kept);
