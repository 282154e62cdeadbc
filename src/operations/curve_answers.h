/* From a profile to the tables of peaks, measure, cursors and spectrum. */
#pragma once

#include "operations/curve_doubts.h"

/* Fills the table and warnings of `answer`, as its request says, from a profile of the job. */
bool tr_answer_profile(tr_device *device, const tr_job *job, const tr_result *profile,
                       tr_result *answer, tr_error *error);

/* The table of `measure`. For dips, the curve has been negated. */
bool tr_answer_summary(const tr_curve_source *source, const tr_trace *curve, tr_result *answer,
                       tr_error *error);
