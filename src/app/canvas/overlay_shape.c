/* The line, the rings or the crosshair that is measured, with its handles. */
#include "app/canvas/overlays.h"

#include "render/line_edit.h"

#define OFF_SCREEN 16.0
#define ARROW 7.0
#define RING_SPACING 70.0
#define ARC_PIECES 180

static tr_point beyond(tr_point from, tr_point direction, double distance)
{
    return (tr_point){from.x + direction.x * distance, from.y + direction.y * distance};
}

/* Narrows `shown`, a stretch of the way from `from` to `to`, to what is on a screen of this size.
 */
static void clip(tr_range *shown, double from, double to, double size)
{
    if (from == to) {
        if (from < -OFF_SCREEN || from > size + OFF_SCREEN)
            shown->to = -1;
        return;
    }
    const double first = (-OFF_SCREEN - from) / (to - from);
    const double second = (size + OFF_SCREEN - from) / (to - from);
    shown->from = fmax(shown->from, fmin(first, second));
    shown->to = fmin(shown->to, fmax(first, second));
}

/* Clipped here, since a zoomed image outgrows cairo's fixed-point coordinates. */
static void add_segment(cairo_t *cr, const tr_viewport *viewport, tr_point from, tr_point to)
{
    tr_range shown = {.to = 1};
    clip(&shown, from.x, to.x, viewport->width);
    clip(&shown, from.y, to.y, viewport->height);
    if (shown.from > shown.to)
        return;
    const tr_point way = {to.x - from.x, to.y - from.y};
    from = beyond(from, way, shown.from);
    cairo_move_to(cr, from.x, from.y);
    cairo_rel_line_to(cr, way.x * (shown.to - shown.from), way.y * (shown.to - shown.from));
}

static void draw_handle(cairo_t *cr, const tr_viewport *viewport, tr_point at)
{
    if (fabs(at.x) < viewport->width + OFF_SCREEN && fabs(at.y) < viewport->height + OFF_SCREEN)
        tr_overlay_handle(cr, at);
}

static void stroke_faintly(cairo_t *cr)
{
    cairo_set_source_rgba(cr, 0, 0, 0, 0.25);
    cairo_set_line_width(cr, 3);
    cairo_stroke_preserve(cr);
    cairo_set_source_rgba(cr, 0.97, 0.83, 0.18, 0.55);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void add_band(cairo_t *cr, const tr_viewport *viewport, const tr_screen_line *line)
{
    const tr_point corners[] = {beyond(line->start, line->across, line->half_width),
                                beyond(line->end, line->across, line->half_width),
                                beyond(line->end, line->across, -line->half_width),
                                beyond(line->start, line->across, -line->half_width)};
    for (size_t i = 0; i < TR_COUNT(corners); i++)
        add_segment(cr, viewport, corners[i], corners[(i + 1) % TR_COUNT(corners)]);
}

static void draw_line(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape)
{
    const tr_screen_line line = tr_line_on_screen(viewport, shape);
    const tr_point middle = beyond(line.start, line.along, line.length / 2);
    if (shape->width > 1)
        add_band(cr, viewport, &line);
    if (line.has_width_handle)
        add_segment(cr, viewport, middle, line.width_handle);
    stroke_faintly(cr);
    add_segment(cr, viewport, line.start, line.end);
    /* An arrowhead says which way the distance runs. */
    const tr_point tip = beyond(line.end, line.along, -4);
    for (int side = -1; side <= 1 && line.has_width_handle; side += 2)
        add_segment(cr, viewport, tip,
                    beyond(beyond(tip, line.along, -1.5 * ARROW), line.across, side * ARROW / 1.5));
    tr_overlay_stroke(cr);
    draw_handle(cr, viewport, line.start);
    draw_handle(cr, viewport, line.end);
    if (line.has_width_handle)
        draw_handle(cr, viewport, line.width_handle);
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
static void draw_rings(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape)
{
    const tr_point centre = tr_viewport_to_screen(viewport, shape->from);
    const double wanted = fmax(RING_SPACING / viewport->zoom, 1);
    const double decade = pow(10, floor(log10(wanted)));
    const double step = decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
    for (int ring = 1; ring <= 3; ring++)
        add_ring(cr, viewport, centre, ring * step * viewport->zoom);
    stroke_faintly(cr);
    add_segment(cr, viewport, (tr_point){centre.x - 10, centre.y},
                (tr_point){centre.x + 10, centre.y});
    add_segment(cr, viewport, (tr_point){centre.x, centre.y - 10},
                (tr_point){centre.x, centre.y + 10});
    tr_overlay_stroke(cr);
    draw_handle(cr, viewport, centre);
}

static void draw_crosshair(cairo_t *cr, const tr_viewport *viewport, tr_crosshair crosshair)
{
    tr_point at = tr_viewport_to_screen(viewport, (tr_point){crosshair.x, crosshair.y});
    at = (tr_point){floor(at.x) + 0.5, floor(at.y) + 0.5};
    add_segment(cr, viewport, (tr_point){0, at.y}, (tr_point){viewport->width, at.y});
    add_segment(cr, viewport, (tr_point){at.x, 0}, (tr_point){at.x, viewport->height});
    if (!crosshair.frozen) {
        stroke_faintly(cr);
        return;
    }
    tr_overlay_stroke(cr);
    draw_handle(cr, viewport, at);
}

/* The ring, or the place on the line, that is pointed at. */
static void draw_position(cairo_t *cr, const tr_viewport *viewport, const tr_shape *shape,
                          double position)
{
    if (shape->kind == TR_SHAPE_RADIAL) {
        add_ring(cr, viewport, tr_viewport_to_screen(viewport, shape->from),
                 position * viewport->zoom);
    } else if (shape->kind == TR_SHAPE_LINE) {
        const tr_screen_line line = tr_line_on_screen(viewport, shape);
        const tr_point at = beyond(line.start, line.along, position * viewport->zoom);
        const double reach = line.half_width + ARROW;
        add_segment(cr, viewport, beyond(at, line.across, -reach), beyond(at, line.across, reach));
    }
    tr_overlay_stroke(cr);
}

void tr_overlay_shape(cairo_t *cr, const TrSession *session)
{
    const tr_shape *shape = &session->selection.shape;
    const double position = tr_view_shape_position(session->view, shape);
    if (!isnan(position))
        draw_position(cr, tr_view_get_viewport(session->view), shape, position);
    if (session->selection.crosshair.shown)
        draw_crosshair(cr, tr_view_get_viewport(session->view), session->selection.crosshair);
    else if (shape->kind == TR_SHAPE_LINE)
        draw_line(cr, tr_view_get_viewport(session->view), shape);
    else if (shape->kind == TR_SHAPE_RADIAL)
        draw_rings(cr, tr_view_get_viewport(session->view), shape);
}
