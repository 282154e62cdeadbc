/* OpenCL devices, as the rest of the program sees them. */
#pragma once

#include "backends/device.h"

/* Sets the variables that drivers read. Not safe once threads run. */
void tr_opencl_prepare_environment(void);

/* Fills in up to `capacity` devices, GPUs first, and returns how many. The drivers are asked once
 * in a process, so ids stay the same. */
uint32_t tr_opencl_list(tr_device_info *devices, uint32_t capacity);

/* What to install or mend, for a machine on which no GPU was listed. */
void tr_opencl_gpu_advice(char *advice, size_t size);

/* Starts a listed device. Release it with its backend's close(). */
tr_device *tr_opencl_open(const tr_device_info *info, tr_error *error);
