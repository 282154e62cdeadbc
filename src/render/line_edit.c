#include "render/line_edit.h"

#include "render/selection.h"

#define REACH 8.0
#define HANDLE_CLEARANCE 14.0
#define ROOM_FOR_WIDTH_HANDLE 40.0

static double projected(tr_point from, tr_point to, tr_point direction)
{
    return (to.x - from.x) * direction.x + (to.y - from.y) * direction.y;
}

static double distance(tr_point a, tr_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

tr_screen_line tr_line_on_screen(const tr_viewport *viewport, const tr_shape *line)
{
    const tr_point start = tr_viewport_to_screen(viewport, line->from);
    const tr_point end = tr_viewport_to_screen(viewport, line->to);
    const double length = distance(start, end);
    const tr_point along = length > 0
                               ? (tr_point){(end.x - start.x) / length, (end.y - start.y) / length}
                               : (tr_point){1, 0};
    const tr_point across = {-along.y, along.x};
    const double half_width = fmax(line->width, 1) * viewport->zoom / 2;
    const double out = half_width + HANDLE_CLEARANCE;
    const tr_point handle = {(start.x + end.x) / 2 + across.x * out,
                             (start.y + end.y) / 2 + across.y * out};
    return (tr_screen_line){start,  end,        along,  across,
                            length, half_width, handle, length >= ROOM_FOR_WIDTH_HANDLE};
}

tr_line_grip tr_line_grip_at(const tr_viewport *viewport, const tr_shape *shape, tr_point point)
{
    if (shape->kind != TR_SHAPE_LINE)
        return TR_GRIP_NONE;
    const tr_screen_line line = tr_line_on_screen(viewport, shape);
    const double to_start = distance(point, line.start);
    const double to_end = distance(point, line.end);
    if (fmin(to_start, to_end) <= REACH)
        return to_start < to_end ? TR_GRIP_START : TR_GRIP_END;
    if (line.has_width_handle && distance(point, line.width_handle) <= REACH)
        return TR_GRIP_WIDTH;
    const double along = projected(line.start, point, line.along);
    const double across = fabs(projected(line.start, point, line.across));
    return along >= 0 && along <= line.length && across <= fmax(line.half_width, REACH)
               ? TR_GRIP_WHOLE
               : TR_GRIP_NONE;
}

double tr_shape_position(const tr_shape *shape, tr_point pixel, double slack)
{
    if (shape->kind != TR_SHAPE_LINE)
        return shape->kind == TR_SHAPE_RADIAL ? round(distance(shape->from, pixel)) : NAN;
    const double length = distance(shape->from, shape->to);
    const tr_point way = {(shape->to.x - shape->from.x) / length,
                          (shape->to.y - shape->from.y) / length};
    const double along = projected(shape->from, pixel, way);
    const double across = fabs(projected(shape->from, pixel, (tr_point){-way.y, way.x}));
    return along >= 0 && along <= length && across <= shape->width / 2.0 + slack ? along : NAN;
}

tr_point tr_nearest_pixel(const tr_viewport *viewport, tr_point screen)
{
    const tr_point pixel = tr_viewport_pixel_at(viewport, screen);
    /* Adding 0 turns −0 into 0, which is how a table should spell it. */
    return (tr_point){tr_clamp(pixel.x, 0, viewport->image_width - 1.0) + 0,
                      tr_clamp(pixel.y, 0, viewport->image_height - 1.0) + 0};
}

static double room(double from, double direction, uint32_t size)
{
    return direction > 0 ? size - 1.0 - from : direction < 0 ? from : INFINITY;
}

static tr_point end_at(const tr_viewport *viewport, tr_point anchor, tr_point screen, bool snap)
{
    if (!snap)
        return tr_nearest_pixel(viewport, screen);
    const tr_point at = tr_viewport_to_image(viewport, screen);
    const double angle = round(atan2(at.y - anchor.y, at.x - anchor.x) / M_PI_4) * M_PI_4;
    const tr_point step = {round(cos(angle)), round(sin(angle))};
    const double wanted = round(projected(anchor, at, step) / (fabs(step.x) + fabs(step.y)));
    const double most = fmin(room(anchor.x, step.x, viewport->image_width),
                             room(anchor.y, step.y, viewport->image_height));
    const double steps = tr_clamp(wanted, 0, fmax(floor(most), 0));
    return (tr_point){anchor.x + steps * step.x, anchor.y + steps * step.y};
}

tr_shape tr_line_drag(const tr_viewport *viewport, tr_shape line, tr_line_grip grip, tr_point from,
                      tr_point to, bool snap)
{
    const double zoom = viewport->zoom;
    if (grip == TR_GRIP_NONE)
        line = (tr_shape){TR_SHAPE_LINE, tr_nearest_pixel(viewport, from), .width = line.width};
    if (grip == TR_GRIP_START) {
        line.from = end_at(viewport, line.to, to, snap);
    } else if (grip == TR_GRIP_WIDTH) {
        const double out = projected(from, to, tr_line_on_screen(viewport, &line).across);
        line.width =
            (uint32_t)tr_clamp(fmax(line.width, 1) + round(2 * out / zoom), 1, TR_MAX_LINE_WIDTH);
    } else if (grip == TR_GRIP_WHOLE) {
        const tr_point by = {round((to.x - from.x) / zoom), round((to.y - from.y) / zoom)};
        const tr_rect bounds = {0, 0, viewport->image_width, viewport->image_height};
        line = tr_selection_moved((tr_selection){.shape = line}, by, bounds).shape;
    } else {
        line.to = end_at(viewport, line.from, to, snap);
    }
    return line;
}

tr_shape tr_path_stretch(const tr_shape *line, const double *path, size_t count, double *distance)
{
    tr_shape stretch = *line;
    for (size_t i = 0; stretch.kind == TR_SHAPE_LINE && i + 3 < count; i += 2) {
        stretch.from = (tr_point){path[i], path[i + 1]};
        stretch.to = (tr_point){path[i + 2], path[i + 3]};
        const double length = hypot(path[i + 2] - path[i], path[i + 3] - path[i + 1]);
        if (*distance <= length || i + 4 == count)
            break;
        *distance -= length;
    }
    return stretch;
}
