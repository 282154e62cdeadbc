/* Zoomed far in: a grid, and each pixel's value in its square. */
#include "app/base/wording.h"
#include "app/canvas/overlays.h"
#include "render/draw/lettering.h"
#include "render/render.h"

#define MARGIN 3.0

static bool is_light(uint32_t colour)
{
    return 2 * (colour >> 16 & 255) + 7 * (colour >> 8 & 255) + (colour & 255) > 1280;
}

/* As many digits as fit. */
static bool fit_value(PangoLayout *layout, double value, double room)
{
    if (tr_lettering_set(layout, isnan(value) ? "NaN" : tr_say_value(value).text).x <= room)
        return true;
    for (int digits = 6; digits >= 2; digits--)
        if (tr_lettering_set(layout, tr_say("%.*g", digits, value).text).x <= room)
            return true;
    return false;
}

static void draw_pixel(cairo_t *cr, const TrSession *session, PangoLayout *layout, uint32_t x,
                       uint32_t y)
{
    const double zoom = tr_view_get_viewport(session->view)->zoom;
    const tr_point at =
        tr_viewport_to_screen(tr_view_get_viewport(session->view), (tr_point){x, y});
    const double left = round(at.x - zoom / 2), top = round(at.y - zoom / 2);
    cairo_rectangle(cr, left, top, round(at.x + zoom / 2) - left, 1);
    cairo_rectangle(cr, left, top, 1, round(at.y + zoom / 2) - top);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.35);
    cairo_fill(cr);
    if (!fit_value(layout, tr_picture_value(tr_preview_get_picture(session->preview), x, y),
                   zoom - MARGIN))
        return;
    const double ink = is_light(tr_render_pixel(tr_preview_get_picture(session->preview),
                                                tr_display_settings_get(session->display), x, y))
                           ? 0
                           : 0.95;
    cairo_set_source_rgb(cr, ink, ink, ink);
    tr_lettering_show(cr, layout, at, (tr_point){0.5, 0.5});
}

void tr_overlay_values(cairo_t *cr, const TrSession *session)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    if (viewport->zoom < TR_VALUES_ZOOM || !tr_preview_is_exact(session->preview))
        return;
    const tr_point first = tr_viewport_pixel_at(viewport, (tr_point){0, 0});
    const tr_point last =
        tr_viewport_pixel_at(viewport, (tr_point){viewport->width, viewport->height});
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    for (uint32_t y = (uint32_t)fmax(first.y, 0); y <= last.y && y < viewport->image_height; y++)
        for (uint32_t x = (uint32_t)fmax(first.x, 0); x <= last.x && x < viewport->image_width; x++)
            draw_pixel(cr, session, layout, x, y);
}
