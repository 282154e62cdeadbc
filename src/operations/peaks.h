/* peaks: a profile's peaks or dips, their widths and areas. */
#pragma once

#include "model/parameter.h"

/* The key under which these two keep their order, in which they are applied. */
#define TR_PEAK_EDITS "edits"

/* Each is a position along the profile, and may have the name of the one region that it is for. */
extern const tr_parameter tr_parameter_add_peak, tr_parameter_remove_peak;
