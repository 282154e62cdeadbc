/* --calibrate, on the command line. */
#pragma once

#include "analysis/evaluator.h"
#include "cli/inputs.h"
#include "cli/report.h"

/* Refuses --calibrate together with --factor, as TR_ERROR_USAGE. */
bool tr_check_calibrate(const tr_arguments *given, tr_error *error);

/* If `given` has --calibrate, gives the analysis the factor that this image calls for. */
bool tr_calibrate_as_given(tr_evaluator *evaluator, tr_image *image, const tr_arguments *given,
                           tr_analysis *analysis, tr_error *error);

/* Both of those, with the first frame of the inputs. It reports its own failures. */
tr_exit tr_calibrate_on_first(const char *command, const tr_arguments *given,
                              const tr_inputs *inputs, tr_analysis *analysis);
