#include "app/canvas/picture_png.h"

#include "app/canvas/overlays.h"
#include "render/draw/cairo_text.h"
#include "render/render.h"

#define SCALE 2

/* The device pixels whose centres the image covers along one side; at least one. */
static tr_range covered(double corner, double length, int size)
{
    const double from = tr_clamp(round(corner * SCALE), 0, size - 1);
    return (tr_range){.from = from,
                      .to = tr_clamp(round((corner + length) * SCALE), from + 1, size)};
}

bool tr_picture_png(const TrSession *session, tr_text *out, tr_error *error)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const int width = (int)viewport->width * SCALE, height = (int)viewport->height * SCALE;
    uint32_t *pixels = tr_render(tr_preview_get_picture(session->preview),
                                 tr_display_settings_get(session->display),
                                 tr_preview_get_standouts(session->preview), viewport,
                                 (uint32_t)width, (uint32_t)height, error);
    if (!pixels)
        return false;
    const tr_range x = covered(viewport->corner.x, viewport->image_width * viewport->zoom, width);
    const tr_range y = covered(viewport->corner.y, viewport->image_height * viewport->zoom, height);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)(pixels + (size_t)y.from * width + (size_t)x.from), CAIRO_FORMAT_ARGB32,
        (int)(x.to - x.from), (int)(y.to - y.from), width * (int)sizeof *pixels);
    cairo_t *cr = cairo_create(surface);
    cairo_translate(cr, -x.from, -y.from);
    cairo_scale(cr, SCALE, SCALE);
    tr_overlay_contours(cr, session);
    tr_draw_overlays(cr, session);
    cairo_destroy(cr);
    const cairo_status_t status = cairo_surface_write_to_png_stream(surface, tr_cairo_append, out);
    cairo_surface_destroy(surface);
    free(pixels);
    if (status != CAIRO_STATUS_SUCCESS)
        return tr_fail(error, TR_ERROR_IO, "%s", cairo_status_to_string(status));
    return tr_text_ok(out, error);
}
