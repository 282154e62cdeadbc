/* --calibrate, on the command line. */
#pragma once

#include "cli/inputs.h"
#include "cli/report.h"

/* If `given` has --calibrate, gives the analysis the factor that the first frame calls for. It
 * reports its own failures. */
tr_exit tr_calibrate_on_first(const char *command, const tr_arguments *given,
                              const tr_inputs *inputs, tr_analysis *analysis);
