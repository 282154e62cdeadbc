/* The parameters that say how a camera is to run. One that is not given stays as the camera has it.
 */
#pragma once

#include "formats/load_options.h"
#include "model/arguments.h"

extern const tr_parameter tr_parameter_exposure, tr_parameter_camera_gain, tr_parameter_camera_rate,
    tr_parameter_camera_size, tr_parameter_camera_format;

/* Those, and NULL. */
extern const tr_parameter *const tr_camera_parameters[];

/* How many frames are measured, of a camera or of files. No analysis holds it. */
extern const tr_parameter tr_parameter_count;

tr_camera_settings tr_camera_settings_of(const tr_arguments *arguments);
