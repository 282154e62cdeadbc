/* Reads the files that go with the images: darks, flats, masks and second images. Of the plane,
 * only the channel applies, and only to a file that has channels. */
#pragma once

#include "formats/load_options.h"
#include "model/image.h"

/* Calls `take` for each frame of a file, or of a folder's images, until that fails. */
typedef bool tr_take_frame(void *context, tr_image *frame, tr_error *error);
bool tr_read_each_frame(const char *path, const tr_load_options *options, tr_take_frame *take,
                        void *context, tr_error *error);

/* A dark or a flat is the mean of those frames, and a lone frame is that of a file that must have
 * only one. The caller releases them. */
tr_image *tr_read_dark(const char *path, const tr_load_options *options, tr_error *error);
tr_image *tr_read_flat(const char *path, const tr_load_options *options, tr_error *error);
tr_image *tr_read_lone_frame(const char *path, const tr_load_options *options, tr_error *error);
