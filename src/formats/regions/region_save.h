/* Regions and masks, written for other programs to read. Each file is written whole or not at all.
 */
#pragma once

#include "model/region.h"

/* ImageJ knows its files by their suffix, so this refuses a path that has neither .roi nor .zip. */
bool tr_check_rois_path(const char *path, tr_error *error);

/* Whether regions may take the place of what `path` leads to without asking: nothing, or a file
 * that tr_save_rois() wrote. Regions that were drawn in ImageJ cannot be made again. */
bool tr_rois_may_replace(const char *path);

/* Writes one region to a .roi file, or any number to a .zip. A region without a name gets its
 * number. One without pixels is an error, since ImageJ has no such thing. */
bool tr_save_rois(const tr_regions *regions, const char *path, tr_error *error);

/* Writes a grey PNG of that size, which is 255 where the mask holds a pixel and else 0. */
bool tr_save_mask(const tr_mask *mask, uint32_t width, uint32_t height, const char *path,
                  tr_error *error);
