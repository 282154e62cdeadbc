/* Contour lines over the visible part of an image, by marching squares. */
#pragma once

#include "render/display.h"
#include "render/viewport.h"

#define TR_MAX_CONTOUR_SEGMENTS 100000

typedef struct {
    tr_point from, to; /* on screen */
    uint32_t level;    /* an index into the levels */
} tr_contour_segment;

/* Starts as {0}. Its owner frees the segments. */
typedef struct {
    tr_contour_segment *segments;
    size_t count;
} tr_contours;

/* The colour bar's ticks, without any at black or white, where a line would only trace noise. */
tr_ticks tr_contour_levels(const tr_display *display, double intervals);

/* Fills empty contours. Values are taken at pixels' centres, no closer together than the screen's
 * pixels, and further apart if noise would pass the limit of segments. No line enters a square that
 * has a corner without a value. */
bool tr_trace_contours(const tr_picture *picture, const tr_viewport *viewport,
                       const tr_ticks *levels, tr_contours *contours, tr_error *error);
