/* From a profile to the tables of peaks, measure, cursors and spectrum. */
#pragma once

#include "numerics/trace.h"

/* Fills the table and warnings of `answer`, as its request says. `quantum` is the step between the
 * values of the profile's pixels, or 0. */
bool tr_answer_profile(const tr_result *profile, double quantum, tr_result *answer,
                       tr_error *error);

/* The table of `measure`. For dips, the curve has been negated. */
bool tr_answer_summary(const tr_trace *curve, tr_result *answer, tr_error *error);
