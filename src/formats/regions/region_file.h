/* Regions that another program has saved: ImageJ's .roi and RoiSet.zip, or an image of labels. */
#pragma once

#include "formats/common/input.h"
#include "model/image.h"
#include "model/region.h"

/* Immutable once it is read, so it may be shared between threads. */
typedef struct tr_region_file tr_region_file;

/* Reads one of ImageJ's files, which it knows by their content. If the content is something else,
 * it succeeds and leaves `*file` NULL. */
bool tr_region_file_read(const char *path, tr_region_file **file, tr_error *error);

/* The same for a file that is already open. `path` only names a ROI that has no name. */
bool tr_region_file_decode(const tr_input *input, const char *path, tr_region_file **file,
                           tr_error *error);

/* Each whole number but 0 is a region of that name, in rising order. NaN is no label. */
tr_region_file *tr_region_file_from_labels(const tr_image *labels, tr_error *error);

/* Appends its regions, clipped to an image's bounds. Labels must be of that image's size. On
 * failure some of them may have been added. */
bool tr_region_file_add_regions(const tr_region_file *file, tr_rect bounds, tr_regions *regions,
                                tr_error *error);

/* Names the ROIs that were left out, or is NULL. It belongs to the file. */
const char *tr_region_file_warning(const tr_region_file *file);

/* Accepts NULL. */
void tr_region_file_free(tr_region_file *file);
