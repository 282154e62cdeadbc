#include "render/draw/marks.h"

#include <math.h>

#define OFF_SCREEN 16.0

void tr_stroke_fringed(cairo_t *cr, tr_colour colour, double width, double shade)
{
    cairo_set_source_rgba(cr, 0, 0, 0, shade);
    cairo_set_line_width(cr, width + 2);
    cairo_stroke_preserve(cr);
    tr_plot_set_colour(cr, colour, 1);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

void tr_stroke_mark(cairo_t *cr)
{
    tr_stroke_fringed(cr, (tr_colour){0.97F, 0.83F, 0.18F, 1}, 1, 0.6);
}

void tr_draw_handle(cairo_t *cr, tr_point at)
{
    /* Far beyond any screen, cairo's fixed-point coordinates would wrap round. */
    if (fmax(fabs(at.x), fabs(at.y)) > G_MAXINT16)
        return;
    cairo_arc(cr, at.x, at.y, 3.5, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_fill_preserve(cr);
    tr_stroke_mark(cr);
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
void tr_add_segment(cairo_t *cr, const tr_viewport *viewport, tr_point from, tr_point to)
{
    tr_range shown = {.to = 1};
    clip(&shown, from.x, to.x, viewport->width);
    clip(&shown, from.y, to.y, viewport->height);
    if (shown.from > shown.to)
        return;
    const tr_point way = {to.x - from.x, to.y - from.y};
    cairo_move_to(cr, from.x + way.x * shown.from, from.y + way.y * shown.from);
    cairo_rel_line_to(cr, way.x * (shown.to - shown.from), way.y * (shown.to - shown.from));
}
