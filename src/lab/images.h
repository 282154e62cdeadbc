/* The images that experiments run on. The caller owns each. The same arguments always give the
 * same pixels. */
#pragma once

#include "lab/lab.h"

/* Grey noise above zero, with one pixel near the end that is brighter than all the others. */
tr_image *tr_lab_noise(tr_lab_size size, tr_sample sample, tr_error *error);

/* An RGB normal map of u8 or u16: a rough surface that leans a little. */
tr_image *tr_lab_normal_map(tr_lab_size size, tr_sample sample, tr_error *error);

/* 8-bit RGB noise, each channel over its whole range. */
tr_image *tr_lab_colour_noise(tr_lab_size size, tr_error *error);

/* A dark frame or a flat field: grey that scatters by a fifth about this share of full scale. */
tr_image *tr_lab_frame(tr_lab_size size, tr_sample sample, float level, tr_error *error);

/* The circle about the middle that just spans the longer side. */
tr_mask *tr_lab_circle(tr_lab_size size, tr_error *error);

bool tr_lab_is_grey(const tr_image *image);
bool tr_lab_is_map(const tr_image *image);

/* The image itself if it is grey already; otherwise its luma, as u8, u16 or f32. */
tr_image *tr_lab_to_grey(tr_image *image, tr_error *error);
