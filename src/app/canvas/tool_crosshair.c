/* The row and the column under the pointer. A click freezes them, and one on their crossing lets
 * them go again. */
#include "app/canvas/tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

#define REACH 8.0

static bool is_on_frozen_crossing(const TrSession *session, tr_point at)
{
    const tr_crosshair crosshair = session->selection.crosshair;
    const tr_point crossing = tr_viewport_to_screen(tr_view_get_viewport(session->view),
                                                    (tr_point){crosshair.x, crosshair.y});
    const double reach = fmax(REACH, tr_view_get_viewport(session->view)->zoom / 2);
    return crosshair.frozen && fmax(fabs(at.x - crossing.x), fabs(at.y - crossing.y)) <= reach;
}

static const char *cursor(const TrSession *session, tr_point at)
{
    return is_on_frozen_crossing(session, at) ? "move" : "crosshair";
}

static void place(TrSession *session, tr_point at, bool frozen)
{
    const tr_point pixel = tr_nearest_pixel(tr_view_get_viewport(session->view), at);
    const tr_crosshair crosshair = {true, frozen, (int32_t)pixel.x, (int32_t)pixel.y};
    tr_document_select(session->document, (tr_selection){.crosshair = crosshair}, TR_EDIT_POINTER);
}

static void hover(TrSession *session, tr_point at)
{
    if (!session->selection.crosshair.frozen)
        place(session, at, false);
}

static void follow(TrSession *session, const tr_drag *drag)
{
    place(session, drag->to, true);
}

static void freeze_or_free(TrSession *session, tr_point at)
{
    place(session, at, !is_on_frozen_crossing(session, at));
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
