#include "render/borders.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define FRINGE 0x80000000U

/* The first screen pixel whose centre is past the near edge of an image's pixel. */
static double first_at(double corner, double zoom, double pixel)
{
    return ceil(corner + pixel * zoom - 0.5);
}

/* One past the last screen pixel of `length` of the image's pixels, which always get one. */
static double end_at(double corner, double zoom, double pixel, double length)
{
    return fmax(first_at(corner, zoom, pixel + length), first_at(corner, zoom, pixel) + 1);
}

tr_rect tr_border_extent(tr_rect box, const tr_viewport *viewport)
{
    const tr_point corner = viewport->corner;
    const double zoom = viewport->zoom;
    const double left = fmax(first_at(corner.x, zoom, box.x) - 1, 0);
    const double top = fmax(first_at(corner.y, zoom, box.y) - 1, 0);
    const double right = fmin(end_at(corner.x, zoom, box.x, box.width) + 2, viewport->width);
    const double bottom = fmin(end_at(corner.y, zoom, box.y, box.height) + 2, viewport->height);
    if (tr_rect_is_empty(box) || right <= left || bottom <= top)
        return (tr_rect){0};
    return (tr_rect){(int32_t)left, (int32_t)top, (uint32_t)(right - left),
                     (uint32_t)(bottom - top)};
}

static size_t first_run_from(const tr_region *region, double y)
{
    size_t low = 0, high = tr_region_run_count(region);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tr_region_run(region, middle).y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Sets a byte for each pixel of a screen row that the region covers, from x = `left` on. */
static void cover(const tr_region *region, const tr_viewport *viewport, int32_t left, int32_t y,
                  uint8_t *row, size_t width)
{
    const tr_point corner = viewport->corner;
    const double zoom = viewport->zoom;
    memset(row, 0, width);
    /* Zoomed out, it stands for every row of the image that starts in it. */
    const double under = floor((y + 0.5 - corner.y) / zoom);
    const double from = fmin(floor((y - 0.5 - corner.y) / zoom) + 1, under);
    for (size_t i = first_run_from(region, from); i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        if (run.y > under)
            break;
        const double start = fmax(first_at(corner.x, zoom, run.x) - left, 0);
        const double end = fmin(end_at(corner.x, zoom, run.x, run.length) - left, (double)width);
        if (start < end)
            memset(row + (size_t)start, 1, (size_t)(end - start));
    }
}

static void put_dot(const tr_bitmap *bitmap, int32_t x, int32_t y, uint32_t colour)
{
    const tr_rect box = bitmap->box, dot = tr_rect_intersect(box, (tr_rect){x - 1, y - 1, 3, 3});
    for (int32_t row = dot.y; row < dot.y + (int32_t)dot.height; row++)
        for (int32_t column = dot.x; column < dot.x + (int32_t)dot.width; column++) {
            uint32_t *pixel = bitmap->pixels + (size_t)(row - box.y) * box.width + (column - box.x);
            *pixel = row == y && column == x ? colour : *pixel ? *pixel : FRINGE;
        }
}

bool tr_draw_border(const tr_bitmap *bitmap, const tr_region *region, const tr_viewport *viewport,
                    uint32_t colour, tr_error *error)
{
    const tr_rect area = tr_rect_intersect(tr_border_extent(region->box, viewport), bitmap->box);
    if (tr_rect_is_empty(area))
        return true;
    /* Three rows take turns, each with a pixel more at both ends. */
    const size_t width = area.width + 2;
    uint8_t *rows = tr_alloc(3, width, error);
    for (uint32_t step = 0; rows && step < area.height + 2; step++) {
        uint8_t *below = rows + step % 3 * width;
        const uint8_t *own = rows + (step + 2) % 3 * width, *above = rows + (step + 1) % 3 * width;
        const int32_t y = area.y + (int32_t)step - 2;
        cover(region, viewport, area.x - 1, y + 1, below, width);
        for (size_t x = 1; step >= 2 && x + 1 < width; x++)
            if (own[x] > (own[x - 1] & own[x + 1] & above[x] & below[x]))
                put_dot(bitmap, area.x - 1 + (int32_t)x, y, colour);
    }
    const bool done = rows != NULL;
    free(rows);
    return done;
}
