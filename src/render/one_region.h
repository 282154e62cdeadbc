/* One region's rows of a result, for drawing them as if no other region were there. */
#pragma once

#include "model/result.h"

/* A result with only that region's rows, warnings and box, and no column `roi`. One that has no
 * such column comes back as it is. The caller owns the reference. NULL if the region has no rows.
 */
tr_result *tr_result_of_region(tr_result *result, const char *name, tr_error *error);

/* The reverse, for writing it out: a result whose arguments pick one region by --only-roi gets the
 * column back, and any other comes back as it is. The caller owns the reference. */
tr_result *tr_result_with_region_column(tr_result *result, tr_error *error);
