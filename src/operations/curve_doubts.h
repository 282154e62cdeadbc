/* What the image says against a width that was read from its profile. */
#pragma once

#include "backends/device.h"
#include "numerics/widths.h"

/* Where a curve comes from. */
typedef struct {
    tr_device *device;
    const tr_job *job;
    const tr_result *profile;
    const uint32_t *lost; /* for each row of the profile, how many of its pixels had no value */
    bool flipped;         /* the curve is the profile, negated */
} tr_curve_source;

/* Makes the curve of a profile of the source's job. Release it with tr_trace_clear(). */
bool tr_curve_of(const tr_curve_source *source, const tr_result *profile, tr_trace *curve,
                 tr_error *error);

/* How many pixels each sample of a profile averages if none is missing; 0 for rings. */
uint32_t tr_profile_breadth(const tr_job *job, const tr_result *profile);

/* Whether pixels were lost under a feature that reaches from one position to another, or within
 * half its width of it. `lost` has a number for each row of the profile. */
bool tr_lost_pixels_under(const tr_table *profile, const uint32_t *lost, double from, double to);

/* Averaging along a slanted edge or stripe smears it. This takes profiles of the two outer quarters
 * of the region or the wide line, and warns if the feature moves between them. */
bool tr_warn_of_slant(const tr_curve_source *source, const tr_main_peak *peak, const tr_edge *edge,
                      tr_result *answer, tr_error *error);
