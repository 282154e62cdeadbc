/* The exact median over the frames for each pixel of a region, in reading order. A median needs
 * every value, so frames are gathered into chunks, and full chunks wait in a temporary file. Memory
 * is one chunk, however many frames there are, and no frame is decoded twice. */
#pragma once

#include "operations/run.h"

typedef struct tr_pixel_medians tr_pixel_medians;

tr_pixel_medians *tr_pixel_medians_new(uint64_t area, tr_error *error);

/* The run's device must be the host. */
bool tr_pixel_medians_add(tr_pixel_medians *self, const tr_run *run, tr_error *error);

/* Gives each pixel's median, or NaN, and how many values it has. Nothing can be added afterwards.
 */
bool tr_pixel_medians_finish(tr_pixel_medians *self, double *values, uint32_t *counts,
                             const tr_progress *progress, tr_error *error);

/* Accepts NULL. */
void tr_pixel_medians_free(tr_pixel_medians *self);
