/* How many pixels a job's mask holds in each column and row. They follow from the mask alone, so
 * the sums need not count as they go. */
#pragma once

#include "backends/device.h"

/* Fills `counts` for the region's columns and then its rows, also if there is no mask. The device
 * remembers the last answer, for the next frame. */
bool tr_count_lines(tr_device *device, const tr_job *job, uint32_t *counts, tr_error *error);
