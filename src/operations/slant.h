/* Averaging along a slanted edge or stripe smears it. */
#pragma once

#include "numerics/widths.h"
#include "operations/curve.h"

/* Takes profiles of the two outer quarters of the region or the wide line, and warns if the feature
 * moves between them. */
bool tr_warn_of_slant(const tr_profile_curve *source, const tr_main_peak *peak,
                      const tr_main_edge *edge, tr_result *answer, tr_error *error);
