/* The parameters that say which frames are read and how their samples become values. */
#pragma once

#include "formats/load_options.h"
#include "model/arguments.h"
#include "model/values.h"

extern const tr_parameter tr_parameter_frame, tr_parameter_raw, tr_parameter_as_stored,
    tr_parameter_dataset, tr_parameter_plane, tr_parameter_bayer, tr_parameter_no_data,
    tr_parameter_scale, tr_parameter_channel, tr_parameter_weights, tr_parameter_linear,
    tr_parameter_luminance;

/* Their content is a tr_image. */
extern const tr_parameter tr_parameter_dark, tr_parameter_flat;

/* Each list ends in NULL. */
extern const tr_parameter *const tr_file_parameters[];       /* frame, raw, as-stored, … */
extern const tr_parameter *const tr_value_parameters[];      /* scale, channel, weights, … */
extern const tr_parameter *const tr_correction_parameters[]; /* dark, flat */

/* The plane, the mosaic, --luminance and a choice of red, green or blue are among them, so a file,
 * and a dark and a flat too, must be read again when these change. */
tr_load_options tr_load_options_of(const tr_arguments *arguments);
tr_load_options tr_dark_load_options_of(const tr_arguments *arguments);
tr_values tr_values_of(const tr_arguments *arguments);

/* The scale that was given, or else the image's own. It may be unset. */
tr_scale tr_scale_of(const tr_arguments *arguments, const tr_image_info *info);

/* One frame, or a slice as Python has it. */
typedef struct {
    bool is_slice;
    bool has_start, has_stop;
    int64_t start, stop, step;
} tr_frames;

tr_frames tr_frames_of(const tr_arguments *arguments);

/* How many of a file's frames are chosen, and the first of them. The others follow at `step`. One
 * frame is chosen even if the file lacks it, so that reading it gives the error. */
uint32_t tr_frames_count(const tr_frames *frames, uint32_t frame_count, uint32_t *first);
