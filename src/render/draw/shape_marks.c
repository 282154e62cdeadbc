#include "render/draw/marks.h"

#include "render/line_edit.h"

#include <math.h>

#define ARROW 7.0
#define RING_SPACING 70.0
#define ARC_PIECES 180

static tr_point beyond(tr_point from, tr_point direction, double distance)
{
    return (tr_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static void stroke_faintly(cairo_t *cr)
{
    tr_stroke_fringed(cr, (tr_colour){0.97F, 0.83F, 0.18F, 0.55F}, 1, 0.25);
}

static void add_band(cairo_t *cr, const tr_viewport *viewport, const tr_screen_line *line)
{
    const tr_point corners[] = {beyond(line->start, line->across, line->half_width),
                                beyond(line->end, line->across, line->half_width),
                                beyond(line->end, line->across, -line->half_width),
                                beyond(line->start, line->across, -line->half_width)};
    for (size_t i = 0; i < TR_COUNT(corners); i++)
        tr_add_segment(cr, viewport, corners[i], corners[(i + 1) % TR_COUNT(corners)]);
}

void tr_draw_line(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape)
{
    const tr_screen_line line = tr_line_on_screen(viewport, shape);
    const tr_point middle = beyond(line.start, line.along, line.length / 2);
    if (shape->width > 1)
        add_band(cr, viewport, &line);
    if (line.has_width_handle)
        tr_add_segment(cr, viewport, middle, line.width_handle);
    stroke_faintly(cr);
    tr_add_segment(cr, viewport, line.start, line.end);
    /* An arrowhead says which way the distance runs. */
    const tr_point tip = beyond(line.end, line.along, -4);
    for (int side = -1; side <= 1 && line.has_width_handle; side += 2)
        tr_add_segment(
            cr, viewport, tip,
            beyond(beyond(tip, line.along, -1.5 * ARROW), line.across, side * ARROW / 1.5));
    tr_stroke_mark(cr);
    tr_draw_handle(cr, line.start);
    tr_draw_handle(cr, line.end);
    if (line.has_width_handle)
        tr_draw_handle(cr, line.width_handle);
}

/* Only the arc that faces the screen, so that a ring of any size is smooth. */
static void add_ring(cairo_t *cr, const tr_viewport *viewport, tr_point centre, double radius)
{
    const tr_point way = {viewport->width / 2 - centre.x, viewport->height / 2 - centre.y};
    const double reach = hypot(viewport->width, viewport->height) / 2;
    const double distance = hypot(way.x, way.y);
    if (fabs(distance - radius) > reach)
        return;
    const double half = distance > reach ? asin(reach / distance) : G_PI;
    cairo_new_sub_path(cr);
    for (int piece = 0; piece <= ARC_PIECES; piece++) {
        const double angle = atan2(way.y, way.x) + half * (2.0 * piece / ARC_PIECES - 1);
        cairo_line_to(cr, centre.x + radius * cos(angle), centre.y + radius * sin(angle));
    }
}

/* Three rings at round radii stand for them all. */
void tr_draw_rings(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape)
{
    const tr_point centre = tr_viewport_to_screen(viewport, shape->from);
    const double wanted = fmax(RING_SPACING / viewport->zoom, 1);
    const double decade = pow(10, floor(log10(wanted)));
    const double step = decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
    for (int ring = 1; ring <= 3; ring++)
        add_ring(cr, viewport, centre, ring * step * viewport->zoom);
    stroke_faintly(cr);
    tr_add_segment(cr, viewport, (tr_point){centre.x - 10, centre.y},
                   (tr_point){centre.x + 10, centre.y});
    tr_add_segment(cr, viewport, (tr_point){centre.x, centre.y - 10},
                   (tr_point){centre.x, centre.y + 10});
    tr_stroke_mark(cr);
    tr_draw_handle(cr, centre);
}

void tr_draw_crosshair(cairo_t *cr, const tr_viewport *viewport, tr_crosshair crosshair)
{
    tr_point at = tr_viewport_to_screen(viewport, (tr_point){crosshair.x, crosshair.y});
    at = (tr_point){floor(at.x) + 0.5, floor(at.y) + 0.5};
    tr_add_segment(cr, viewport, (tr_point){0, at.y}, (tr_point){viewport->width, at.y});
    tr_add_segment(cr, viewport, (tr_point){at.x, 0}, (tr_point){at.x, viewport->height});
    if (!crosshair.frozen) {
        stroke_faintly(cr);
        return;
    }
    tr_stroke_mark(cr);
    tr_draw_handle(cr, at);
}

void tr_draw_position(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape,
                      double position)
{
    if (shape->kind == TR_SHAPE_RADIAL) {
        add_ring(cr, viewport, tr_viewport_to_screen(viewport, shape->from),
                 position * viewport->zoom);
    } else if (shape->kind == TR_SHAPE_LINE) {
        const tr_screen_line line = tr_line_on_screen(viewport, shape);
        const tr_point at = beyond(line.start, line.along, position * viewport->zoom);
        const double reach = line.half_width + ARROW;
        tr_add_segment(cr, viewport, beyond(at, line.across, -reach),
                       beyond(at, line.across, reach));
    }
    tr_stroke_mark(cr);
}
