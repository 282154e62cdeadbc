/* A mark round the darkest pixel and another round the brightest. */
#include "app/canvas/overlays.h"
#include "app/models/findings.h"
#include "render/draw/lettering.h"

#include <glib/gi18n.h>

static void set_colour(cairo_t *cr, tr_extreme extreme)
{
    if (extreme == TR_DARKEST)
        cairo_set_source_rgb(cr, 0.5, 0.78, 1);
    else
        cairo_set_source_rgb(cr, 1, 0.64, 0.28);
}

static double ring_radius(const tr_viewport *viewport)
{
    return 0.71 * viewport->zoom + 6;
}

/* Inside the top of a large pixel, and otherwise on whichever side the image has room. */
static void draw_label(cairo_t *cr, const tr_viewport *viewport, tr_extreme extreme, tr_point at)
{
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    const tr_point size = tr_lettering_set(layout, extreme == TR_DARKEST ? _("min") : _("max"));
    const double right =
        fmin(viewport->width, viewport->corner.x + viewport->image_width * viewport->zoom);
    const double reach = ring_radius(viewport) + 5 + size.x;
    tr_point corner = {at.x + reach < right ? at.x + reach - size.x : at.x - reach,
                       tr_clamp(at.y - size.y / 2, 0, viewport->height - size.y)};
    if (viewport->zoom >= TR_VALUES_ZOOM)
        corner = (tr_point){at.x - size.x / 2, at.y - viewport->zoom / 2 + 1};
    cairo_rectangle(cr, round(corner.x) - 2, round(corner.y), size.x + 4, size.y);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.75);
    cairo_fill(cr);
    set_colour(cr, extreme);
    tr_lettering_show(cr, layout, corner, (tr_point){0, 0});
}

static void draw_mark(cairo_t *cr, const TrSession *session, tr_extreme extreme)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_point at = tr_viewport_to_screen(viewport, tr_extreme_pixel(session, extreme));
    if (!(at.x >= 0 && at.x <= viewport->width && at.y >= 0 && at.y <= viewport->height))
        return;
    const double zoom = viewport->zoom;
    cairo_new_path(cr);
    if (zoom >= TR_VALUES_ZOOM)
        cairo_rectangle(cr, round(at.x - zoom / 2), round(at.y - zoom / 2), round(zoom),
                        round(zoom));
    else
        cairo_arc(cr, at.x, at.y, ring_radius(viewport), 0, 2 * G_PI);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_set_line_width(cr, 3.5);
    cairo_stroke_preserve(cr);
    set_colour(cr, extreme);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    /* A spot's centroid is likely to be just there. */
    if (!tr_session_find(session, "spot") || zoom >= TR_VALUES_ZOOM)
        draw_label(cr, viewport, extreme, at);
}

void tr_overlay_darkest(cairo_t *cr, const TrSession *session)
{
    draw_mark(cr, session, TR_DARKEST);
}

void tr_overlay_brightest(cairo_t *cr, const TrSession *session)
{
    draw_mark(cr, session, TR_BRIGHTEST);
}
