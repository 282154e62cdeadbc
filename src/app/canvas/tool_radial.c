/* Places the centre of a radial profile. */
#include "app/canvas/tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

#define REACH 8.0

static bool is_on_centre(const TrSession *session, const tr_shape *shape, tr_point at)
{
    const tr_point centre = tr_viewport_to_screen(tr_view_get_viewport(session->view), shape->from);
    return shape->kind == TR_SHAPE_RADIAL && hypot(at.x - centre.x, at.y - centre.y) <= REACH;
}

static const char *cursor(const TrSession *session, tr_point at)
{
    return is_on_centre(session, &session->selection.shape, at) ? "move" : "crosshair";
}

static void place(TrSession *session, tr_point at)
{
    const tr_shape rings = {TR_SHAPE_RADIAL,
                            .from = tr_nearest_pixel(tr_view_get_viewport(session->view), at)};
    tr_document_select(session->document, (tr_selection){.shape = rings}, TR_EDIT_POINTER);
}

static void follow(TrSession *session, const tr_drag *drag)
{
    place(session, drag->to);
}

const tr_tool tr_tool_radial = {
    .name = "radial",
    .title = N_("Measure in Rings About a Point"),
    .icon = "tr-radial-symbolic",
    .key = "g",
    .has_button = true,
    .cursor = cursor,
    .drag = follow,
    .click = place,
};
