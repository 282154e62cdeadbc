#include "app/canvas/overlays.h"

static tr_overlay *const overlays[] = {
    tr_overlay_values, tr_overlay_cursor, tr_overlay_extremes,
    tr_overlay_spot,   tr_overlay_marks,  tr_overlay_beam,
    tr_overlay_region, tr_overlay_shape,  tr_overlay_colour_bar,
};

void tr_draw_overlays(cairo_t *cr, const TrView *view)
{
    for (size_t i = 0; i < TR_COUNT(overlays); i++) {
        cairo_save(cr);
        overlays[i](cr, view);
        cairo_restore(cr);
    }
}

void tr_overlay_stroke(cairo_t *cr)
{
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_set_line_width(cr, 3);
    cairo_stroke_preserve(cr);
    cairo_set_source_rgb(cr, 0.97, 0.83, 0.18);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void tr_overlay_handle(cairo_t *cr, tr_point at)
{
    cairo_arc(cr, at.x, at.y, 3.5, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_fill_preserve(cr);
    tr_overlay_stroke(cr);
}
