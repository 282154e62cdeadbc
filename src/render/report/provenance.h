/* The end of a report: how it was measured, and of which files. */
#pragma once

#include "analysis/analysis.h"
#include "render/report/blocks.h"
#include "sources/stamp.h"

typedef struct tr_provenance tr_provenance;

/* The arguments are those of tr_drawing's `reporter_new`. */
tr_provenance *tr_provenance_new(const tr_analysis *analysis, const char *path,
                                 const tr_argument *calibration);
void tr_provenance_free(tr_provenance *self);

/* Lists an image's file, once, and returns its name for the report, which lasts as long as `self`.
 * That has no folder, unless another file has the same name. */
const char *tr_provenance_add_image(tr_provenance *self, const char *path, tr_stamp stamp);

/* Notes the device and the calibration of a result. */
void tr_provenance_add_result(tr_provenance *self, const tr_result *result);

/* Reads each file for its checksum. One that has changed since it was measured is an error. */
bool tr_provenance_print(const tr_provenance *self, GPtrArray *blocks, tr_error *error);
