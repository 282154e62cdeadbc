/* The key to a colour map, in the lower right corner of the image. */
#include "app/base/wording.h"
#include "app/canvas/overlays.h"
#include "render/draw/lettering.h"

#define BAR_WIDTH 12.0
#define BAR_HEIGHT 128.0
#define PADDING 10.0
#define GAP 5.0

static tr_words label(const tr_display *display, int step)
{
    const double span = display->white - display->black;
    const double size = fmax(fabs(display->black), fabs(display->white));
    const int digits = (int)tr_clamp(ceil(log10(size / span)) + 5, 5, 15);
    return tr_say("%.*g", digits, display->black + span * step / 2);
}

void tr_overlay_colour_bar(cairo_t *cr, const TrSession *session)
{
    const tr_display *display = tr_display_settings_get(session->display);
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    if (display->map == TR_MAP_GREY)
        return;
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    double room = 0;
    for (int step = 0; step <= 2; step++)
        room = fmax(room, tr_lettering_set(layout, label(display, step).text).x);
    const tr_point size = {BAR_WIDTH + GAP + room + 2 * PADDING, BAR_HEIGHT + 2 * PADDING};
    const tr_point end = tr_viewport_to_screen(
        viewport, (tr_point){viewport->image_width - 0.5, viewport->image_height - 0.5});
    cairo_translate(cr, floor(fmin(end.x, viewport->width)) - size.x - PADDING,
                    floor(fmax(fmin(end.y, viewport->height) - size.y - PADDING, 0)));
    cairo_rectangle(cr, 0, 0, size.x, size.y);
    cairo_set_source_rgb(cr, 0.14, 0.14, 0.14);
    cairo_fill(cr);
    cairo_translate(cr, PADDING, PADDING);
    cairo_rectangle(cr, 0, 0, BAR_WIDTH, BAR_HEIGHT);
    tr_set_source_ramp(cr, display->map, (tr_point){0, BAR_HEIGHT}, (tr_point){0, 0});
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.95, 0.95, 0.95);
    for (int step = 0; step <= 2; step++) {
        const double y = (BAR_HEIGHT - 1) * (2 - step) / 2;
        cairo_rectangle(cr, BAR_WIDTH, floor(y), 3, 1);
        cairo_fill(cr);
        tr_lettering_set(layout, label(display, step).text);
        tr_lettering_show(cr, layout, (tr_point){BAR_WIDTH + GAP, y}, (tr_point){0, 0.5});
    }
}
