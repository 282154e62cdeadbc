/* Draws a line, and moves it by its ends, its middle or the handle for its width. */
#include "app/canvas/shape_tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

static tr_line_grip grip_at(const TrView *view, tr_point at)
{
    return tr_line_grip_at(&view->viewport, &view->session->request.shape, at);
}

static const char *cursor(const TrView *view, tr_point at)
{
    const tr_line_grip grip = grip_at(view, at);
    return grip == TR_GRIP_NONE ? "crosshair" : grip == TR_GRIP_WHOLE ? "move" : "pointer";
}

static void edit(TrView *view, const tr_drag *drag)
{
    tr_selection selection = {drag->request.region, .shape = drag->request.shape};
    const tr_line_grip grip = tr_line_grip_at(&view->viewport, &selection.shape, drag->from);
    if (grip == TR_GRIP_NONE)
        selection = (tr_selection){.shape.width = tr_session_line_width(view->session)};
    selection.shape =
        tr_line_drag(&view->viewport, selection.shape, grip, drag->from, drag->to, drag->shift);
    tr_session_select(view->session, selection, TR_EDIT_POINTER);
}

static void clear_if_beside(TrView *view, tr_point at)
{
    if (grip_at(view, at) == TR_GRIP_NONE)
        tr_session_set_region(view->session, (tr_rect){0});
}

const tr_tool tr_tool_line = {
    .name = "line",
    .title = N_("Measure Along a Line"),
    .icon = "tr-line-symbolic",
    .key = "l",
    .cursor = cursor,
    .drag = edit,
    .click = clear_if_beside,
};

static void ask_length(TrView *view)
{
    tr_view_set_sidebar(view, true);
    g_signal_emit_by_name(view, TR_TYPE_THE_LENGTH);
}

/* The same line, whose profile helps to put its ends on the marks. */
const tr_tool tr_tool_scale = {
    .name = "scale",
    .title = N_("Set the Scale by a Known Length"),
    .icon = "tr-scale-symbolic",
    .key = "u",
    .cursor = cursor,
    .drag = edit,
    .click = clear_if_beside,
    .drop = ask_length,
};
