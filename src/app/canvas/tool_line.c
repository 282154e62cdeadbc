/* Draws a line, and moves it by its ends, its middle or the handle for its width. */
#include "app/canvas/shape_tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

static tr_line_grip grip_at(const TrSession *session, tr_point at)
{
    return tr_line_grip_at(tr_view_get_viewport(session->view), &session->selection.shape, at);
}

static const char *cursor(const TrSession *session, tr_point at)
{
    const tr_line_grip grip = grip_at(session, at);
    return grip == TR_GRIP_NONE ? "crosshair" : grip == TR_GRIP_WHOLE ? "move" : "pointer";
}

static void edit(TrSession *session, const tr_drag *drag)
{
    tr_selection selection = {drag->selection.region, .shape = drag->selection.shape};
    const tr_line_grip grip =
        tr_line_grip_at(tr_view_get_viewport(session->view), &selection.shape, drag->from);
    if (grip == TR_GRIP_NONE)
        selection = (tr_selection){.shape.width = tr_document_get_line_width(session->document)};
    selection.shape = tr_line_drag(tr_view_get_viewport(session->view), selection.shape, grip,
                                   drag->from, drag->to, drag->shift);
    tr_document_select(session->document, selection, TR_EDIT_POINTER);
}

static void clear_if_beside(TrSession *session, tr_point at)
{
    if (grip_at(session, at) == TR_GRIP_NONE)
        tr_document_select(session->document, (tr_selection){0}, TR_EDIT_ONCE);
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

static void ask_length(TrSession *session)
{
    g_object_set(session->view, "sidebar", TRUE, NULL);
    g_signal_emit_by_name(session->view, TR_TYPE_THE_LENGTH);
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
