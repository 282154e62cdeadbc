#include "render/selection.h"

#include <string.h>

tr_selection_kind tr_selection_kind_of(const tr_selection *selection)
{
    if (selection->crosshair.shown)
        return TR_SELECTION_CROSSHAIR;
    if (selection->shape.kind != TR_SHAPE_REGION)
        return selection->shape.kind == TR_SHAPE_LINE ? TR_SELECTION_LINE : TR_SELECTION_RADIAL;
    return tr_rect_is_empty(selection->region) ? TR_SELECTION_NONE : TR_SELECTION_RECTANGLE;
}

bool tr_selection_equal(const tr_selection *a, const tr_selection *b)
{
    return tr_rect_equal(a->region, b->region) && tr_shape_equal(&a->shape, &b->shape) &&
           a->crosshair.shown == b->crosshair.shown && a->crosshair.frozen == b->crosshair.frozen &&
           a->crosshair.x == b->crosshair.x && a->crosshair.y == b->crosshair.y;
}

/* What is already outside may stay there, or come back. */
static double allowed_shift(double shift, double a, double b, uint32_t size)
{
    return trunc(tr_clamp(shift, fmin(-fmin(a, b), 0), fmax(size - 1.0 - fmax(a, b), 0)));
}

static tr_point allowed(tr_point by, tr_point a, tr_point b, tr_rect bounds)
{
    return (tr_point){allowed_shift(by.x, a.x, b.x, bounds.width),
                      allowed_shift(by.y, a.y, b.y, bounds.height)};
}

static tr_point shifted(tr_point point, tr_point by)
{
    return (tr_point){point.x + by.x, point.y + by.y};
}

static tr_point last_pixel(tr_rect region)
{
    return (tr_point){region.x + (region.width - 1.0), region.y + (region.height - 1.0)};
}

tr_selection tr_selection_moved(tr_selection selection, tr_point by, tr_rect bounds)
{
    tr_rect *region = &selection.region;
    tr_shape *shape = &selection.shape;
    tr_crosshair *crosshair = &selection.crosshair;
    const tr_point pixel = {crosshair->x, crosshair->y};
    switch (tr_selection_kind_of(&selection)) {
    case TR_SELECTION_NONE:
        break;
    case TR_SELECTION_RECTANGLE:
        by = allowed(by, (tr_point){region->x, region->y}, last_pixel(*region), bounds);
        region->x += (int32_t)by.x;
        region->y += (int32_t)by.y;
        break;
    case TR_SELECTION_LINE:
        by = allowed(by, shape->from, shape->to, bounds);
        shape->from = shifted(shape->from, by);
        shape->to = shifted(shape->to, by);
        break;
    case TR_SELECTION_RADIAL:
        shape->from = shifted(shape->from, allowed(by, shape->from, shape->from, bounds));
        break;
    case TR_SELECTION_CROSSHAIR:
        by = shifted(pixel, allowed(by, pixel, pixel, bounds));
        *crosshair = (tr_crosshair){true, true, (int32_t)by.x, (int32_t)by.y};
        break;
    }
    return selection;
}

tr_selection tr_selection_stretched(tr_selection selection, tr_point by, tr_rect bounds)
{
    const tr_selection_kind kind = tr_selection_kind_of(&selection);
    if (kind == TR_SELECTION_LINE) {
        const tr_point end = selection.shape.to;
        selection.shape.to = shifted(end, allowed(by, end, end, bounds));
    } else if (kind == TR_SELECTION_RECTANGLE) {
        tr_rect *region = &selection.region;
        by = allowed(by, last_pixel(*region), last_pixel(*region), bounds);
        region->width = (uint32_t)fmax(region->width + by.x, 1);
        region->height = (uint32_t)fmax(region->height + by.y, 1);
    } else {
        return tr_selection_moved(selection, by, bounds);
    }
    return selection;
}

tr_selection tr_selection_centred(tr_selection_kind kind, tr_rect bounds)
{
    const tr_rect half = {(int32_t)(bounds.width / 4), (int32_t)(bounds.height / 4),
                          (bounds.width + 1) / 2, (bounds.height + 1) / 2};
    const int32_t x = (int32_t)(bounds.width / 2), y = (int32_t)(bounds.height / 2);
    if (kind == TR_SELECTION_LINE)
        return (tr_selection){.shape = {TR_SHAPE_LINE, {half.x, y}, {last_pixel(half).x, y}, 1}};
    if (kind == TR_SELECTION_RADIAL)
        return (tr_selection){.shape = {TR_SHAPE_RADIAL, .from = {x, y}}};
    if (kind == TR_SELECTION_CROSSHAIR)
        return (tr_selection){.crosshair = {true, true, x, y}};
    return (tr_selection){.region = half};
}

double tr_selection_number(const tr_selection *selection, size_t index)
{
    const tr_rect region = selection->region;
    const tr_shape shape = selection->shape;
    if (selection->crosshair.shown)
        return index == 0 ? selection->crosshair.x : selection->crosshair.y;
    if (shape.kind == TR_SHAPE_REGION)
        return (const double[]){region.x, region.y, region.width, region.height, 0}[index];
    return (const double[]){shape.from.x, shape.from.y, shape.to.x, shape.to.y,
                            fmax(shape.width, 1)}[index];
}

tr_range tr_selection_limits(const tr_selection *selection, size_t index, tr_rect bounds,
                             bool *whole)
{
    const double size = index % 2 ? bounds.height : bounds.width;
    *whole = selection->shape.kind == TR_SHAPE_REGION || index == 4;
    if (index == 4)
        return (tr_range){1, .to = TR_MAX_LINE_WIDTH};
    if (!*whole)
        return (tr_range){-TR_MAX_COORDINATE, .to = TR_MAX_COORDINATE};
    if (index < 2)
        return (tr_range){0, .to = size - 1};
    return (tr_range){1, .to = size - tr_selection_number(selection, index - 2)};
}

tr_selection tr_selection_with_number(tr_selection selection, size_t index, double value,
                                      tr_rect bounds)
{
    double n[5];
    for (size_t i = 0; i < 5; i++)
        n[i] = i == index ? value + 0 : tr_selection_number(&selection, i);
    if (selection.crosshair.shown)
        selection.crosshair = (tr_crosshair){true, true, (int32_t)n[0], (int32_t)n[1]};
    else if (selection.shape.kind == TR_SHAPE_LINE)
        selection.shape = (tr_shape){TR_SHAPE_LINE, {n[0], n[1]}, {n[2], n[3]}, (uint32_t)n[4]};
    else if (selection.shape.kind == TR_SHAPE_RADIAL)
        selection.shape.from = (tr_point){n[0], n[1]};
    else
        selection.region = tr_rect_intersect(
            bounds, (tr_rect){(int32_t)n[0], (int32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]});
    return selection;
}
