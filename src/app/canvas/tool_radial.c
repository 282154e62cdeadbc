/* Places the centre of a radial profile. */
#include "app/canvas/tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

#define REACH 8.0

static bool is_on_centre(const TrView *view, const tr_shape *shape, tr_point at)
{
    const tr_point centre = tr_viewport_to_screen(&view->viewport, shape->from);
    return shape->kind == TR_SHAPE_RADIAL && hypot(at.x - centre.x, at.y - centre.y) <= REACH;
}

static const char *cursor(const TrView *view, tr_point at)
{
    return is_on_centre(view, &view->session->request.shape, at) ? "move" : "crosshair";
}

static void place(TrView *view, tr_point at)
{
    const tr_shape rings = {TR_SHAPE_RADIAL, .from = tr_nearest_pixel(&view->viewport, at)};
    tr_session_set_shape(view->session, rings, TR_EDIT_POINTER);
}

static void follow(TrView *view, const tr_drag *drag)
{
    place(view, drag->to);
}

const tr_tool tr_tool_radial = {
    .name = "radial",
    .title = N_("Measure in Rings About a Point"),
    .icon = "tr-radial-symbolic",
    .key = "g",
    .cursor = cursor,
    .drag = follow,
    .click = place,
};
