/* The selected rectangle, or the frame of a grid, with its handles. */
#include "app/canvas/overlays.h"

#include "app/models/region_edits.h"
#include "render/region_edit.h"

#define ROOM_FOR_HANDLES 28.0
#define OFF_SCREEN 16.0

/* Crisp, and near enough to the screen for cairo's fixed-point coordinates. */
static tr_point snapped(const tr_viewport *viewport, tr_point point, double nudge)
{
    return (tr_point){round(tr_clamp(point.x, -OFF_SCREEN, viewport->width + OFF_SCREEN)) + nudge,
                      round(tr_clamp(point.y, -OFF_SCREEN, viewport->height + OFF_SCREEN)) + nudge};
}

void tr_overlay_region(cairo_t *cr, const TrSession *session)
{
    g_auto(tr_outline) outline = {0};
    tr_show_outline(session, tr_region_list_get_selected(session->regions), &outline);
    const tr_rect region = tr_outline_frame(&outline);
    if (tr_rect_is_empty(region) ||
        (session->selection.crosshair.shown &&
         !tr_has_named_regions(tr_document_get_shared(session->document))))
        return;
    tr_point low;
    tr_point high;
    tr_region_corners(tr_view_get_viewport(session->view), region, &low, &high);
    low = snapped(tr_view_get_viewport(session->view), low, -0.5);
    high = snapped(tr_view_get_viewport(session->view), high, 0.5);
    const tr_point size = {high.x - low.x, high.y - low.y};
    cairo_rectangle(cr, low.x, low.y, size.x, size.y);
    tr_stroke_mark(cr);
    if (fmax(size.x, size.y) < ROOM_FOR_HANDLES)
        return;
    for (int row = 0; row <= 2; row++)
        for (int column = 0; column <= 2; column++) {
            const bool crowded = (column == 1 && size.x < ROOM_FOR_HANDLES) ||
                                 (row == 1 && size.y < ROOM_FOR_HANDLES);
            if (!crowded && (row != 1 || column != 1))
                tr_draw_handle(cr,
                               (tr_point){low.x + size.x * column / 2, low.y + size.y * row / 2});
        }
}
