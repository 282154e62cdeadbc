/* Draws, moves and resizes the rectangle that is measured. */
#include "app/canvas/tools.h"

#include "render/region_edit.h"

#include <glib/gi18n.h>

static const char *cursor(const TrView *view, tr_point at)
{
    static const char *const names[] = {
        [0] = "crosshair",
        [TR_EDGE_LEFT] = "w-resize",
        [TR_EDGE_RIGHT] = "e-resize",
        [TR_EDGE_TOP] = "n-resize",
        [TR_EDGE_BOTTOM] = "s-resize",
        [TR_EDGE_TOP | TR_EDGE_LEFT] = "nw-resize",
        [TR_EDGE_TOP | TR_EDGE_RIGHT] = "ne-resize",
        [TR_EDGE_BOTTOM | TR_EDGE_LEFT] = "sw-resize",
        [TR_EDGE_BOTTOM | TR_EDGE_RIGHT] = "se-resize",
        [TR_EDGE_ALL] = "move",
    };
    return names[tr_region_grip(&view->viewport, view->session->request.region, at)];
}

static void edit(TrView *view, const tr_drag *drag)
{
    const tr_rect before = drag->request.region;
    const uint32_t edges = tr_region_grip(&view->viewport, before, drag->from);
    const tr_rect after = tr_region_drag(&view->viewport, before, edges, drag->from, drag->to);
    tr_session_select(view->session, (tr_selection){.region = after}, TR_EDIT_POINTER);
}

static void clear_if_outside(TrView *view, tr_point at)
{
    if (tr_region_grip(&view->viewport, view->session->request.region, at) == 0)
        tr_session_set_region(view->session, (tr_rect){0});
}

const tr_tool tr_tool_region = {
    .name = "region",
    .title = N_("Select a Region"),
    .icon = "tr-region-symbolic",
    .key = "r",
    .cursor = cursor,
    .drag = edit,
    .click = clear_if_outside,
};
