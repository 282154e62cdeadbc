/* The glare's sources, numbered as its table of sources has them. */
#include "app/canvas/overlays.h"

#include "render/draw/lettering.h"
#include "render/draw/outlines.h"
#include "render/draw/picture_marks.h"

#define MOST_OUTLINED 200
#define MOST_NUMBERED 20

void tr_overlay_glare(cairo_t *cr, const TrSession *session)
{
    const tr_result *result = tr_measurement_get_result(tr_session_find(session, "glare"));
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    if (!result || !result->sources)
        return;
    const tr_colour colour =
        tr_colour_of(tr_source_colour(tr_display_settings_get(session->display)->map));
    for (uint32_t i = 0; i < MIN(result->sources->count, MOST_OUTLINED); i++)
        tr_outline_region(cr, &result->sources->items[i], viewport->corner,
                          (tr_point){viewport->zoom, viewport->zoom});
    tr_stroke_outlines(cr, colour);
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    for (uint32_t i = 0; i < MIN(result->sources->count, MOST_NUMBERED); i++) {
        const tr_rect box = result->sources->items[i].box;
        const tr_point size = tr_lettering_set(layout, result->sources->items[i].name);
        const tr_point at = tr_viewport_to_screen(
            viewport, (tr_point){box.x + box.width / 2.0, box.y + (double)box.height});
        cairo_rectangle(cr, round(at.x - size.x / 2) - 3, round(at.y) + 2, size.x + 6, size.y);
        tr_plot_set_colour(cr, colour, 1);
        cairo_fill(cr);
        cairo_set_source_rgb(cr, 0, 0, 0);
        tr_lettering_show(cr, layout, (tr_point){at.x, at.y + 2}, (tr_point){0.5, 0});
    }
}
