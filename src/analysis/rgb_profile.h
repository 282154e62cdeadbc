/* A profile with its red, green and blue beside it. */
#pragma once

#include "model/result.h"

/* A new result: `profile` with the columns red, green and blue, the means of the three others. */
tr_result *tr_result_with_channels(const tr_result *profile, tr_result *const channels[3],
                                   tr_error *error);
