/* A ring round the darkest pixel and another round the brightest. */
#include "app/canvas/lettering.h"
#include "app/canvas/overlays.h"
#include "app/state/findings.h"

#include <glib/gi18n.h>

static void set_colour(cairo_t *cr, tr_extreme extreme)
{
    if (extreme == TR_DARKEST)
        cairo_set_source_rgb(cr, 0.5, 0.78, 1);
    else
        cairo_set_source_rgb(cr, 1, 0.64, 0.28);
}

static void draw_mark(cairo_t *cr, const TrView *view, tr_extreme extreme)
{
    const tr_viewport *viewport = &view->viewport;
    const tr_point at = tr_viewport_to_screen(viewport, tr_extreme_pixel(view->session, extreme));
    if (!(at.x >= 0 && at.x <= viewport->width && at.y >= 0 && at.y <= viewport->height))
        return;
    const double radius = 0.71 * viewport->zoom + 6;
    cairo_new_path(cr);
    cairo_arc(cr, at.x, at.y, radius, 0, 2 * G_PI);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_set_line_width(cr, 3.5);
    cairo_stroke_preserve(cr);
    set_colour(cr, extreme);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);

    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    const tr_point size = tr_lettering_set(layout, extreme == TR_DARKEST ? _("min") : _("max"));
    const double right =
        fmin(viewport->width, viewport->corner.x + viewport->image_width * viewport->zoom);
    const double reach = radius + 5 + size.x;
    const double x = round(at.x + reach < right ? at.x + radius + 5 : at.x - reach);
    const double y = round(tr_clamp(at.y - size.y / 2, 0, viewport->height - size.y));
    cairo_rectangle(cr, x - 2, y, size.x + 4, size.y);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_fill(cr);
    set_colour(cr, extreme);
    tr_lettering_show(cr, layout, (tr_point){x, y}, (tr_point){0, 0});
}

void tr_overlay_extremes(cairo_t *cr, const TrView *view)
{
    draw_mark(cr, view, TR_DARKEST);
    draw_mark(cr, view, TR_BRIGHTEST);
}
