/* The column or row that is pointed at in a profile. */
#include "app/canvas/overlays.h"

void tr_overlay_cursor(cairo_t *cr, const TrView *view)
{
    const tr_point at = tr_viewport_to_screen(&view->viewport, view->cursor);
    if (!isnan(at.x) && isnan(at.y)) {
        cairo_move_to(cr, floor(at.x) + 0.5, 0);
        cairo_rel_line_to(cr, 0, view->viewport.height);
    } else if (isnan(at.x) && !isnan(at.y)) {
        cairo_move_to(cr, 0, floor(at.y) + 0.5);
        cairo_rel_line_to(cr, view->viewport.width, 0);
    }
    tr_overlay_stroke(cr);
}
