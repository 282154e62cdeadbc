/* Finds the factor that makes a patch read as a meter does. */
#pragma once

#include "analysis/evaluator.h"

/* ROI=VALUE. No analysis holds it: one holds the factor that it led to. */
extern const tr_parameter tr_parameter_calibrate;

/* Gives an analysis, whose files are loaded, the shared factor that makes the mean of one of its
 * shared regions `reading` in this image. A patch that is clipped, black or empty is an error that
 * says what to supply, and leaves the analysis as it is. So is a measurement that takes its values
 * otherwise than the patch does. */
bool tr_calibrate(tr_evaluator *evaluator, tr_image *image, const char *region, double reading,
                  tr_analysis *analysis, tr_error *error);
