/* The pixels that a rectangle, an ellipse or a polygon holds. A pixel's centre has whole numbers.
 * Each function gives its pixels to a region that has none yet, as far as they are inside `bounds`,
 * and sets `is_cut`. The caller clears the region, also on failure. */
#pragma once

#include "model/region.h"

typedef struct {
    double x, y;
    double radius_x, radius_y;
    double degrees; /* anticlockwise as displayed */
    bool has_hole;  /* a circle about the same centre, whose border is left out too */
    double hole_radius;
} tr_ellipse;

/* It holds what is inside by the even-odd rule. A centre on its border belongs to it on its top and
 * left sides only, so that neighbours never share a pixel. */
typedef struct {
    const double *points;   /* x and y in turn. A point whose x is NaN ends one loop of several */
    size_t count;           /* of points */
    bool owns_bottom_right; /* those sides instead, as in ImageJ */
} tr_polygon;

/* Gives the pixels from `from` up to, but without, `to` in row y. False if there are none. */
typedef bool tr_row_span(const void *context, int32_t y, int64_t *from, int64_t *to);

void tr_fill_rect(tr_rect rect, tr_rect bounds, tr_region *region);

/* A shape with one span in each row, all of them within `box`. */
bool tr_fill_spans(tr_row_span *span, const void *context, tr_rect box, tr_rect bounds,
                   tr_region *region, tr_error *error);

/* Numbers must be no more than a few times TR_MAX_COORDINATE. A centre that misses the border only
 * by their rounding is on it, so that decimals mean what was typed. */
bool tr_fill_ellipse(const tr_ellipse *ellipse, tr_rect bounds, tr_region *region, tr_error *error);
bool tr_fill_polygon(const tr_polygon *polygon, tr_rect bounds, tr_region *region, tr_error *error);

/* The first whole number at or after a border, with the same allowance for rounding. */
int32_t tr_first_pixel_from(double border);
