/* From a decoded picture to an image's samples. Nothing is converted or rescaled: of YUV, the
 * stored luma is taken. */
#pragma once

#include "formats/video/library.h"

/* Fills in the size, the samples and their meaning, or refuses a kind of pixel by its name. */
bool tr_video_describe(const AVFrame *picture, const tr_load_options *options, tr_frame *frame,
                       tr_error *error);

/* Writes all the rows of a picture that `info` describes. */
bool tr_video_copy_pixels(const AVFrame *picture, const tr_image_info *info, uint8_t *pixels,
                          tr_error *error);
