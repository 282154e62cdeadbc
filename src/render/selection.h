/* The one shape that the window measures. */
#pragma once

#include "model/rect.h"
#include "model/shape.h"
#include "numerics/range.h"

#include <stddef.h>

/* The whole row and the whole column through one pixel. */
typedef struct {
    bool shown;
    bool frozen; /* otherwise it follows the pointer */
    int32_t x;
    int32_t y;
} tr_crosshair;

/* {0} is the whole image. A line or rings see only the region, if there is one. */
typedef struct {
    tr_rect region;
    tr_shape shape;
    tr_crosshair crosshair;
} tr_selection;

typedef enum {
    TR_SELECTION_NONE,
    TR_SELECTION_RECTANGLE,
    TR_SELECTION_LINE,
    TR_SELECTION_RADIAL,
    TR_SELECTION_CROSSHAIR,
} tr_selection_kind;

tr_selection_kind tr_selection_kind_of(const tr_selection *selection);
bool tr_selection_equal(const tr_selection *a, const tr_selection *b);

/* Moved by whole pixels, as far as `bounds` allow. */
tr_selection tr_selection_moved(tr_selection selection, tr_point by, tr_rect bounds);

/* With a line's end or a rectangle's bottom right corner moved. Other shapes move whole. */
tr_selection tr_selection_stretched(tr_selection selection, tr_point by, tr_rect bounds);

/* A shape of this kind in the middle of the image, to start typing from. */
tr_selection tr_selection_centred(tr_selection_kind kind, tr_rect bounds);

/* A shape as numbers: x, y, width, height; a line's x0, y0, x1, y1, width; otherwise x, y. */
double tr_selection_number(const tr_selection *selection, size_t index);
tr_range tr_selection_limits(const tr_selection *selection, size_t index, tr_rect bounds,
                             bool *whole);

/* `value` must be within its limits. A rectangle is cut short at the image's edge. */
tr_selection tr_selection_with_number(tr_selection selection, size_t index, double value,
                                      tr_rect bounds);
