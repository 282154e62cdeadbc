/* Where a measurement's time went. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Milliseconds. The first three are paid once, are 0 afterwards, and are no part of `wall_ms`. */
typedef struct {
    double start_ms;  /* starting and checking the device, and preparing for a new image */
    double build_ms;  /* compiling kernels */
    double upload_ms; /* sending the image */
    double kernel_ms;
    double readback_ms;
    double wall_ms;  /* from the question to the numbers on the host */
    uint64_t bytes;  /* of the image that the kernel read */
    bool is_partial; /* kept sums stood in for most of the region, so these are not its times */
} tr_timing;

/* Bytes read over kernel time; NaN if the device gave no time. */
static inline double tr_timing_gb_per_s(const tr_timing *timing)
{
    return timing->kernel_ms > 0 ? (double)timing->bytes / timing->kernel_ms / 1e6 : NAN;
}
