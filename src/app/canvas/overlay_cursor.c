/* The column or row that is pointed at in a profile. */
#include "app/canvas/overlays.h"

void tr_overlay_cursor(cairo_t *cr, const TrSession *session)
{
    const tr_point at = tr_viewport_to_screen(tr_view_get_viewport(session->view),
                                              tr_view_get_cursor(session->view));
    if (!isnan(at.x) && isnan(at.y)) {
        cairo_move_to(cr, floor(at.x) + 0.5, 0);
        cairo_rel_line_to(cr, 0, tr_view_get_viewport(session->view)->height);
    } else if (isnan(at.x) && !isnan(at.y)) {
        cairo_move_to(cr, 0, floor(at.y) + 0.5);
        cairo_rel_line_to(cr, tr_view_get_viewport(session->view)->width, 0);
    }
    tr_stroke_mark(cr);
}
