#include "render/region_edit.h"

#define REACH 7.0

/* Pixel boundaries along one axis: the first pixel, and one past the last. */
typedef struct {
    double start;
    double end;
} interval;

void tr_region_corners(const tr_viewport *viewport, tr_rect region, tr_point *top_left,
                       tr_point *bottom_right)
{
    const tr_point corner = {region.x - 0.5, region.y - 0.5};
    *top_left = tr_viewport_to_screen(viewport, corner);
    *bottom_right = tr_viewport_to_screen(
        viewport, (tr_point){corner.x + region.width, corner.y + region.height});
}

/* Inside a small region the edges reach less far, so that it can still be moved. */
static uint32_t nearby_edge(double at, double start, double end, uint32_t first, uint32_t second)
{
    const double inward = fmin(REACH, (end - start) / 4);
    return at < start + inward ? first : at > end - inward ? second : 0;
}

uint32_t tr_region_grip(const tr_viewport *viewport, tr_rect region, tr_point point)
{
    tr_point low;
    tr_point high;
    tr_region_corners(viewport, region, &low, &high);
    if (tr_rect_is_empty(region) || point.x < low.x - REACH || point.x > high.x + REACH ||
        point.y < low.y - REACH || point.y > high.y + REACH)
        return 0;
    const uint32_t edges = nearby_edge(point.x, low.x, high.x, TR_EDGE_LEFT, TR_EDGE_RIGHT) |
                           nearby_edge(point.y, low.y, high.y, TR_EDGE_TOP, TR_EDGE_BOTTOM);
    return edges ? edges : TR_EDGE_ALL;
}

static interval spanning(double first_pixel, double second_pixel, double size)
{
    return (interval){tr_clamp(fmin(first_pixel, second_pixel), 0, size - 1),
                      tr_clamp(fmax(first_pixel, second_pixel), 0, size - 1) + 1};
}

/* What is already outside may stay there, or come back. */
static interval dragged(interval old, bool start, bool end, double shift, double size)
{
    const double low = fmin(old.start, 0), high = fmax(old.end, size);
    if (start && end)
        shift = tr_clamp(shift, low - old.start, high - old.end);
    const double first = tr_clamp(old.start + (start ? shift : 0), low, high);
    const double second = tr_clamp(old.end + (end ? shift : 0), low, high);
    if (first == second)
        return start ? (interval){old.end - 1, old.end} : (interval){old.start, old.start + 1};
    return (interval){fmin(first, second), fmax(first, second)};
}

tr_rect tr_region_drag(const tr_viewport *viewport, tr_rect region, uint32_t edges, tr_point from,
                       tr_point to)
{
    interval x = {region.x, (double)region.x + region.width};
    interval y = {region.y, (double)region.y + region.height};
    const tr_point first = tr_viewport_pixel_at(viewport, from);
    const tr_point last = tr_viewport_pixel_at(viewport, to);
    if (edges == 0) {
        x = spanning(first.x, last.x, viewport->image_width);
        y = spanning(first.y, last.y, viewport->image_height);
    } else {
        x = dragged(x, edges & TR_EDGE_LEFT, edges & TR_EDGE_RIGHT,
                    round((to.x - from.x) / viewport->zoom), viewport->image_width);
        y = dragged(y, edges & TR_EDGE_TOP, edges & TR_EDGE_BOTTOM,
                    round((to.y - from.y) / viewport->zoom), viewport->image_height);
    }
    return (tr_rect){(int32_t)x.start, (int32_t)y.start, (uint32_t)(x.end - x.start),
                     (uint32_t)(y.end - y.start)};
}
