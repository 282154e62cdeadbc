/* A rectangle of whole pixels, in the image's own coordinates. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t x;
    int32_t y;
    uint32_t width;
    uint32_t height;
} tr_rect;

static inline bool tr_rect_is_empty(tr_rect rect)
{
    return rect.width == 0 || rect.height == 0;
}

static inline uint64_t tr_rect_area(tr_rect rect)
{
    return (uint64_t)rect.width * rect.height;
}

bool tr_rect_equal(tr_rect a, tr_rect b);

/* The pixels in both; {0} if there are none. */
tr_rect tr_rect_intersect(tr_rect a, tr_rect b);

/* The smallest that holds both. An empty one adds nothing. */
tr_rect tr_rect_union(tr_rect a, tr_rect b);
