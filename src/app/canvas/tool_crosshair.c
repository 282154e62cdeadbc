/* The row and the column under the pointer. A click freezes them, and one on their crossing lets
 * them go again. */
#include "app/canvas/tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

#define REACH 8.0

static bool is_on_frozen_crossing(const TrView *view, tr_point at)
{
    const tr_crosshair crosshair = view->session->crosshair;
    const tr_point crossing =
        tr_viewport_to_screen(&view->viewport, (tr_point){crosshair.x, crosshair.y});
    const double reach = fmax(REACH, view->viewport.zoom / 2);
    return crosshair.frozen && fmax(fabs(at.x - crossing.x), fabs(at.y - crossing.y)) <= reach;
}

static const char *cursor(const TrView *view, tr_point at)
{
    return is_on_frozen_crossing(view, at) ? "move" : "crosshair";
}

static void place(TrView *view, tr_point at, bool frozen)
{
    const tr_point pixel = tr_nearest_pixel(&view->viewport, at);
    const tr_crosshair crosshair = {true, frozen, (int32_t)pixel.x, (int32_t)pixel.y};
    tr_session_select(view->session, (tr_selection){.crosshair = crosshair}, TR_EDIT_POINTER);
}

static void hover(TrView *view, tr_point at)
{
    if (!view->session->crosshair.frozen)
        place(view, at, false);
}

static void follow(TrView *view, const tr_drag *drag)
{
    place(view, drag->to, true);
}

static void freeze_or_free(TrView *view, tr_point at)
{
    place(view, at, !is_on_frozen_crossing(view, at));
}

const tr_tool tr_tool_crosshair = {
    .name = "crosshair",
    .title = N_("Measure One Row and Column"),
    .icon = "tr-crosshair-symbolic",
    .key = "x",
    .cursor = cursor,
    .hover = hover,
    .drag = follow,
    .click = freeze_or_free,
};
