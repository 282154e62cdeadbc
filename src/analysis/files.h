/* The files that an analysis names: darks, flats, masks, regions and pins. */
#pragma once

#include "analysis/analysis.h"
#include "formats/load_options.h"

/* Reads each that is not yet loaded, which may take seconds. The error names the file. */
bool tr_analysis_load(tr_analysis *analysis, tr_error *error);

/* How the images that it measures are to be read. */
tr_load_options tr_analysis_load_options(const tr_analysis *analysis);

/* The argument that names the same file as `path` or its folder of images, by whatever links; or
 * NULL. */
const tr_argument *tr_analysis_uses_file(const tr_analysis *analysis, const char *path);

/* Whether an analysis may take the place of what `path` leads to: nothing, an empty file, a pipe, a
 * device, or another analysis. */
bool tr_analysis_may_replace(const char *path);
