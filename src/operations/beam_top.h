/* The top of a beam, which is flat where the sensor has saturated. */
#pragma once

#include "operations/moments.h"
#include "operations/run.h"

/* How many of the run's pixels in a rectangle a mask holds. NULL holds none. */
uint64_t tr_count_in_area(const tr_run *run, const tr_mask *mask, const tr_moments_settings *area);

typedef struct {
    uint64_t count;       /* pixels at the highest stored value, in the channel that has most */
    bool near_full_scale; /* as a clipped top is after lossy compression */
} tr_beam_top;

/* Looks at the samples as stored, before any mixing or correction. `top` starts as {0}. */
bool tr_find_beam_top(const tr_run *run, const tr_moments_settings *area, tr_beam_top *top,
                      tr_error *error);
