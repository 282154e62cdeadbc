/* How the frames of an exposure series are weighed when they are merged. */
#pragma once

#include "operations/operation.h"

extern const tr_parameter tr_parameter_exposures;

/* A merged pixel is Σ factor × value / Σ weight over the frames in which it is not clipped. So each
 * photon counts alike, which is the least noisy estimate where shot noise rules. */
typedef struct {
    double factor, weight;
    bool is_luminance; /* the values are divided by their exposure already */
} tr_merge_weight;

/* For frame number `index`. `first` is the first frame's exposure. It refuses a frame whose
 * exposure is unknown, or whose values are not in proportion to the light. */
bool tr_merge_weight_of(const tr_run *run, uint32_t index, const tr_exposure *first,
                        tr_merge_weight *weight, tr_error *error);

/* Refuses --exposures that has more times than there were frames. */
bool tr_check_exposure_count(const tr_arguments *arguments, uint32_t frames, tr_error *error);
