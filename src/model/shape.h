/* Where a profile is taken, other than along the region's columns or rows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Coordinates may lie this far either side of 0, so outside any image. */
#define TR_MAX_COORDINATE 2097152.0
#define TR_MAX_LINE_WIDTH 10000

typedef enum {
    TR_SHAPE_REGION,
    TR_SHAPE_LINE,
    TR_SHAPE_RADIAL,
} tr_shape_kind;

typedef struct {
    double x;
    double y;
} tr_point;

/* In image coordinates: a pixel's centre has whole numbers. */
typedef struct {
    tr_shape_kind kind;
    tr_point from; /* a line's start, or the centre of the rings */
    tr_point to;
    uint32_t width; /* of a line; 0 for 1 */
} tr_shape;

static inline bool tr_shape_equal(const tr_shape *a, const tr_shape *b)
{
    return a->kind == b->kind && a->from.x == b->from.x && a->from.y == b->from.y &&
           a->to.x == b->to.x && a->to.y == b->to.y && a->width == b->width;
}
