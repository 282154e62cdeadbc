/* Keeps an analysis whole while its regions are edited. Limits, backgrounds, references and edits
 * of peaks all name regions, and a name that leads nowhere would stop the measurement. */
#pragma once

#include "analysis/analysis.h"

/* Call it when the shared region `old` gives way to `now`, or with NULL to nothing. What names it,
 * or one of its cells or points, takes the new name, and is removed if there is no such region any
 * more. A measurement with regions of its own is left alone. `bounds` are the image's. */
bool tr_follow_region(tr_analysis *analysis, const tr_argument *old, const tr_argument *now,
                      tr_rect bounds, tr_error *error);
