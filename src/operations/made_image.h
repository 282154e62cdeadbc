/* What the operations that make an image share. */
#pragma once

#include "operations/operation.h"

/* The table that goes with the image. */
extern const tr_column tr_made_image_columns[];

/* The narrowest type, from `least` on, that holds each of the values exactly. */
tr_sample tr_narrowest_sample(const double *values, uint64_t count, tr_sample least);

/* Writes them in such a type. */
void tr_store_samples(const double *values, uint64_t count, tr_sample sample, void *samples);

/* Gives a result its image and its row. `info` has the size, the scale, the mosaic, the unit and
 * the narrowest type that is wanted. */
bool tr_set_made_image(tr_result *result, tr_image_info info, const double *values, uint32_t frames,
                       tr_error *error);

/* A region's values, in reading order, laid out over its box with NaN elsewhere. The caller frees
 * them. */
double *tr_spread_over_box(const tr_region *region, const double *values, tr_error *error);
