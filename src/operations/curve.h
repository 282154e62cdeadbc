/* What peaks, measure, cursors and spectrum share: they take a profile on the device, and then
 * measure its curve. */
#pragma once

#include "numerics/trace.h"
#include "operations/profile.h"

extern const tr_parameter tr_parameter_dips;

/* An operation's `check`. */
bool tr_check_curve(const tr_arguments *arguments, tr_error *error);

typedef struct {
    const tr_run *run;
    tr_result *profile;
    uint32_t *lost; /* for each row of the profile, how many of its pixels had no value */
    bool flipped;   /* the trace is the profile, negated, so that dips are peaks */
    tr_trace trace;
} tr_profile_curve;

typedef bool tr_curve_measure(const tr_profile_curve *curve, tr_result *result, tr_error *error);

/* Takes the run's profile, passes its warnings on, and calls `measure`. */
bool tr_run_on_curve(const tr_run *run, tr_curve_measure *measure, tr_result *result,
                     tr_error *error);

/* A place on the curve in the scale's unit. A length is only multiplied by the trace's unit. */
double tr_curve_position(const tr_profile_curve *curve, double position);

/* Makes the trace of another profile of the curve's job. Release it with tr_trace_clear(). */
bool tr_trace_like(const tr_profile_curve *curve, const tr_result *profile, tr_trace *trace,
                   tr_error *error);

/* Warns if the curve has no features at all, and is then true. */
bool tr_warn_if_blank(const tr_profile_curve *curve, tr_result *result);

/* Whether pixels were lost under a feature that reaches from one position to another, or within
 * half its width of it. */
bool tr_lost_pixels_under(const tr_profile_curve *curve, double from, double to);
