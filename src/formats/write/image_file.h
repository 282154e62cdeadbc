/* Writes an image of one channel as TIFF, FITS or npy, in its own sample type. */
#pragma once

#include "base/atomic_file.h"
#include "model/image.h"

/* Whether the name ends as one of those formats' files do. The functions below need such a name. */
bool tr_names_image_file(const char *path);

/* Writes into a file that has been opened for `path`, and leaves it open. */
bool tr_image_write(const tr_image *image, const char *path, tr_atomic_file *file, tr_error *error);

/* The same as a file of its own, whole or not at all. */
bool tr_image_save(const tr_image *image, const char *path, tr_error *error);

/* A sentence on what of the scale, the unit and the mosaic such a file cannot hold, or NULL. */
const char *tr_image_file_loses(const char *path, const tr_image_info *info);

/* Whether an image may take the place of what `path` leads to: nothing, an empty file, a pipe, a
 * device, or an image that was written here. */
bool tr_image_may_replace(const char *path);
