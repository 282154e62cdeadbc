/* Draws a line, and moves it by its ends, its middle or the handle for its width. */
#include "app/canvas/shape_tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

static tr_line_grip grip_at(const TrSession *session, tr_point at)
{
    return tr_line_grip_at(tr_view_get_viewport(session->view), &session->selection.shape, at);
}

/* A line has no vertices but its ends, which are dragged as a line's. */
static tr_grip vertex_at(const TrSession *session, const tr_revision *revision, tr_point at)
{
    g_auto(tr_outline) path = {0};
    const tr_shown_outline shown =
        tr_show_vertices(session, tr_revision_argument(revision, TR_CURVES, "line"), &path);
    const tr_grip grip = tr_grip_at(&shown, at);
    return path.count > 4 && grip.part == TR_PART_HANDLE ? grip : (tr_grip){0};
}

bool tr_holds_line(const TrSession *session, const tr_drag *drag)
{
    return vertex_at(session, &drag->before, drag->from).part != TR_PART_NONE ||
           tr_line_grip_at(tr_view_get_viewport(session->view), &drag->selection.shape,
                           drag->from) != TR_GRIP_NONE;
}

static const char *cursor(const TrSession *session, tr_point at)
{
    const tr_line_grip grip = grip_at(session, at);
    if (vertex_at(session, tr_document_get(session->document), at).part != TR_PART_NONE)
        return "pointer";
    return grip == TR_GRIP_NONE ? "crosshair" : grip == TR_GRIP_WHOLE ? "move" : "pointer";
}

static void edit(TrSession *session, const tr_drag *drag)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_grip vertex = vertex_at(session, &drag->before, drag->from);
    if (vertex.part != TR_PART_NONE) {
        tr_drag_vertex(session, drag, TR_CURVES, "line", vertex);
        return;
    }
    tr_selection selection = {drag->selection.region, .shape = drag->selection.shape};
    const tr_line_grip grip = tr_line_grip_at(viewport, &selection.shape, drag->from);
    tr_revision draft = tr_revision_copy(&drag->before);
    if (grip == TR_GRIP_NONE) {
        tr_revision_select(&draft, &(tr_selection){0});
        selection = (tr_selection){.shape.width = tr_document_get_line_width(session->document)};
    }
    selection.shape =
        tr_line_drag(viewport, selection.shape, grip, drag->from, drag->to, drag->shift);
    tr_revision_select(&draft, &selection);
    tr_document_commit(session->document, &draft, TR_EDIT_POINTER, NULL);
}

static void clear_if_beside(TrSession *session, tr_point at)
{
    if (g_str_equal(cursor(session, at), "crosshair"))
        tr_document_select(session->document, (tr_selection){0}, TR_EDIT_ONCE);
}

const tr_tool tr_tool_line = {
    .name = "line",
    .title = N_("Measure Along a Line"),
    .icon = "tr-line-symbolic",
    .key = "l",
    .has_button = true,
    .cursor = cursor,
    .drag = edit,
    .click = clear_if_beside,
};

static void ask_length(TrSession *session, G_GNUC_UNUSED const tr_drag *drag)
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
