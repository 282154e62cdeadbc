/* The regions that an outline makes in one image. */
#include "model/outline.h"

#include "model/fill.h"
#include "model/panel.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    tr_rect bounds;
    tr_regions *regions;
    tr_error *error;
} destination;

/* Names a region and adds it, or clears it if filling it failed. A suffix of 0 is left out. */
static bool add(const destination *to, bool filled, tr_region *region, uint32_t first_suffix,
                uint32_t second_suffix)
{
    tr_text name = {0};
    tr_text_append(&name, to->name);
    if (first_suffix)
        tr_text_printf(&name, "_%" PRIu32, first_suffix);
    if (second_suffix)
        tr_text_printf(&name, "_%" PRIu32, second_suffix);
    region->name = name.data;
    if (filled && tr_text_ok(&name, to->error))
        return tr_regions_add(to->regions, region, to->error);
    tr_region_clear(region);
    return false;
}

static bool add_rect(const destination *to, tr_rect rect, uint32_t row, uint32_t column)
{
    tr_region region = {0};
    tr_fill_rect(rect, to->bounds, &region);
    return add(to, true, &region, row, column);
}

static bool add_ellipse(const destination *to, tr_ellipse ellipse, uint32_t number)
{
    tr_region region = {0};
    return add(to, tr_fill_ellipse(&ellipse, to->bounds, &region, to->error), &region, number, 0);
}

static bool add_polygon(const destination *to, tr_polygon polygon)
{
    tr_region region = {0};
    return add(to, tr_fill_polygon(&polygon, to->bounds, &region, to->error), &region, 0, 0);
}

static double optional(const tr_outline *outline, size_t index, double usual)
{
    return index < outline->count ? outline->numbers[index] : usual;
}

/* The first pixel past a place that is `cells` along a grid's axis: 0 for x, 1 for y. The grid
 * starts at the outer edge of its first pixel. */
static int32_t grid_pixel(const double *n, size_t axis, double cells)
{
    return tr_first_pixel_from(n[axis] - 0.5 + n[2 + axis] * cells / n[4 + axis]);
}

static bool add_grid(const destination *to, const double *n, double fill)
{
    for (uint32_t row = 0; row < n[5]; row++) {
        const int32_t top = grid_pixel(n, 1, row + (1 - fill) / 2);
        const int32_t bottom = grid_pixel(n, 1, row + (1 + fill) / 2);
        for (uint32_t column = 0; column < n[4]; column++) {
            const int32_t left = grid_pixel(n, 0, column + (1 - fill) / 2);
            const int32_t right = grid_pixel(n, 0, column + (1 + fill) / 2);
            const tr_rect cell = {left, top, (uint32_t)(right - left), (uint32_t)(bottom - top)};
            if (!add_rect(to, cell, row + 1, column + 1))
                return false;
        }
    }
    return true;
}

static bool add_points(const destination *to, const double *panel, double count, double radius,
                       double margin)
{
    /* In reading order: steps from the centre, with a corner two away, and the smallest pattern
     * that has the point. */
    static const struct {
        int8_t across, down, pattern;
    } points[] = {
        {-2, -2, 5}, {0, -2, 9},  {2, -2, 5}, {-1, -1, 13}, {1, -1, 13}, {-2, 0, 9}, {0, 0, 5},
        {2, 0, 9},   {-1, 1, 13}, {1, 1, 13}, {-2, 2, 5},   {0, 2, 9},   {2, 2, 5},
    };
    const double width = to->bounds.width, height = to->bounds.height, step = (0.5 - margin) / 2;
    uint32_t number = 0;
    for (size_t i = 0; i < TR_COUNT(points); i++) {
        const double across = 0.5 + points[i].across * step, down = 0.5 + points[i].down * step;
        const tr_point centre = panel ? tr_panel_point(panel, across, down)
                                      : (tr_point){to->bounds.x - 0.5 + width * across,
                                                   to->bounds.y - 0.5 + height * down};
        const tr_ellipse circle = {centre.x, centre.y, radius, radius, .degrees = 0};
        if (points[i].pattern <= count && !add_ellipse(to, circle, ++number))
            return false;
    }
    return true;
}

bool tr_outline_add_regions(const tr_outline *outline, const char *name, tr_rect bounds,
                            tr_regions *regions, tr_error *error)
{
    return tr_outline_add_regions_on(outline, NULL, name, bounds, regions, error);
}

bool tr_outline_add_regions_on(const tr_outline *outline, const double *panel, const char *name,
                               tr_rect bounds, tr_regions *regions, tr_error *error)
{
    const destination to = {name, bounds, regions, error};
    const double *n = outline->numbers;
    switch (outline->kind) {
    case TR_OUTLINE_RECT:
        return add_rect(
            &to, (tr_rect){(int32_t)n[0], (int32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]}, 0, 0);
    case TR_OUTLINE_CIRCLE:
        return add_ellipse(&to, (tr_ellipse){n[0], n[1], n[2], n[2], .degrees = 0}, 0);
    case TR_OUTLINE_ANNULUS:
        return add_ellipse(
            &to, (tr_ellipse){n[0], n[1], n[3], n[3], .has_hole = true, .hole_radius = n[2]}, 0);
    case TR_OUTLINE_ELLIPSE:
        return add_ellipse(
            &to, (tr_ellipse){n[0], n[1], n[2], n[3], .degrees = optional(outline, 4, 0)}, 0);
    case TR_OUTLINE_POLYGON:
        return add_polygon(&to, (tr_polygon){.points = n, .count = outline->count / 2});
    case TR_OUTLINE_GRID:
        return add_grid(&to, n, optional(outline, 6, 1));
    default:
        return add_points(&to, panel, n[0], n[1], optional(outline, 2, TR_USUAL_MARGIN));
    }
}
