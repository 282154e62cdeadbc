/* Draws, moves and resizes the rectangle that is measured. */
#include "app/canvas/tools.h"

#include "render/region_edit.h"

#include <glib/gi18n.h>

static const char *cursor(const TrSession *session, tr_point at)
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
    return names[tr_region_grip(tr_view_get_viewport(session->view), session->selection.region,
                                at)];
}

static void edit(TrSession *session, const tr_drag *drag)
{
    const tr_rect before = drag->selection.region;
    const uint32_t edges = tr_region_grip(tr_view_get_viewport(session->view), before, drag->from);
    const tr_rect after =
        tr_region_drag(tr_view_get_viewport(session->view), before, edges, drag->from, drag->to);
    tr_document_select(session->document, (tr_selection){.region = after}, TR_EDIT_POINTER);
}

static void clear_if_outside(TrSession *session, tr_point at)
{
    if (tr_region_grip(tr_view_get_viewport(session->view), session->selection.region, at) == 0)
        tr_document_select(session->document, (tr_selection){0}, TR_EDIT_ONCE);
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
