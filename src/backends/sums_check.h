/* Real drivers have returned wrong sums without an error, so no device's are taken on trust. */
#pragma once

#include "backends/device.h"

/* The columns and the rows must add up to the same. On a device's first use of an image, the last
 * column and the last row, where a loop cut short would show, are also summed here. */
bool tr_sums_check(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error);
