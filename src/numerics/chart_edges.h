/* Finds the straight edges of a test chart, and the pixels about each that see no other edge. */
#pragma once

#include "base/progress.h"
#include "model/rect.h"

#include <stddef.h>

/* The pixels of `box` that are within `reach` of a line, measured across the edge. */
typedef struct {
    tr_rect box;
    bool is_upright;     /* it is nearer to vertical, so that rows cross it */
    double place, slope; /* in the box, as in tr_edge */
    double reach;
} tr_chart_edge;

/* Gives NaN for a pixel that does not count. */
typedef double tr_pixel_reader(const void *context, uint32_t x, uint32_t y);

/* `*edges` is the caller's to free, after a failure too. They are in the reading order of their
 * boxes' centres. */
bool tr_find_chart_edges(tr_pixel_reader *read, const void *context, tr_rect area,
                         tr_progress *progress, tr_chart_edge **edges, size_t *count,
                         tr_error *error);
