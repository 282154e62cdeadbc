/* --save-rois, which writes the regions of a command for ImageJ. */
#pragma once

#include "cli/inputs.h"
#include "cli/report.h"
#include "model/result.h"

extern const tr_parameter tr_parameter_save_rois;

/* Both do nothing unless the option is given, and report their own failures. The first is for
 * before the measuring, which may take hours. The second takes the first frame's result. */
tr_exit tr_check_save_rois(const char *command, const tr_arguments *given, const tr_inputs *inputs);
bool tr_save_rois_of(const tr_arguments *given, const tr_result *result);
