/* The line, the rings or the crosshair that is measured, with its handles. */
#include "app/canvas/overlays.h"

#include "render/line_edit.h"

void tr_overlay_shape(cairo_t *cr, const TrSession *session)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_shape *shape = &session->selection.shape;
    const double position = tr_view_shape_position(session->view, shape);
    const tr_argument *path = tr_document_get_argument(session->document, TR_CURVES, "line");
    double along = position;
    const tr_shape stretch =
        path ? tr_path_stretch(shape, path->numbers, path->count, &along) : *shape;
    if (!isnan(position))
        tr_draw_position(cr, viewport, &stretch, along);
    if (shape->kind == TR_SHAPE_LINE && path && path->count > 4)
        tr_overlay_vertices(cr, session, path, false);
    if (session->selection.crosshair.shown)
        tr_draw_crosshair(cr, viewport, session->selection.crosshair);
    else if (shape->kind == TR_SHAPE_LINE)
        tr_draw_line(cr, viewport, shape);
    else if (shape->kind == TR_SHAPE_RADIAL)
        tr_draw_rings(cr, viewport, shape);
}
