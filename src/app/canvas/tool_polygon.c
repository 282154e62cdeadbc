/* Draws a polygon or a path: a click for each vertex, or freehand in one drag. */
#include "app/canvas/overlays.h"
#include "app/canvas/tools.h"

#include "render/line_edit.h"

#include <glib/gi18n.h>

#define REACH 7.0

/* The vertices so far, as tr_point in the image. They are no part of the document. */
static GArray *sketch_of(const TrSession *session)
{
    GObject *view = G_OBJECT(session->view);
    if (!g_object_get_data(view, "tr-sketch"))
        g_object_set_data_full(view, "tr-sketch", g_array_new(FALSE, FALSE, sizeof(tr_point)),
                               (GDestroyNotify)g_array_unref);
    return g_object_get_data(view, "tr-sketch");
}

bool tr_is_sketching(const TrSession *session)
{
    return sketch_of(session)->len > 0;
}

void tr_cancel_sketch(TrSession *session)
{
    g_array_set_size(sketch_of(session), 0);
    tr_model_changed(session->view, "cursor");
}

void tr_finish_sketch(TrSession *session)
{
    const GArray *sketch = sketch_of(session);
    const tr_outline outline = {TR_OUTLINE_POLYGON, 2 * (size_t)sketch->len,
                                (gpointer)sketch->data};
    if (tr_current_tool(session) == &tr_tool_polygon && sketch->len >= 3) {
        tr_commit_region(session, NULL, &outline, TR_EDIT_ONCE);
    } else if (tr_current_tool(session) == &tr_tool_path && sketch->len >= 2) {
        tr_revision draft = tr_document_draft(session->document);
        tr_revision_select(&draft, &(tr_selection){0});
        tr_revision_set_numbers(&draft, TR_CURVES, "line", outline.numbers, outline.count);
        tr_revision_set_numbers(&draft, TR_CURVES, "width",
                                &(double){tr_document_get_line_width(session->document)}, 1);
        tr_document_commit(session->document, &draft, TR_EDIT_ONCE, NULL);
    }
    tr_cancel_sketch(session);
}

static tr_point vertex_on_screen(const TrSession *session, guint index)
{
    return tr_viewport_to_screen(tr_view_get_viewport(session->view),
                                 g_array_index(sketch_of(session), tr_point, index));
}

static bool is_on_vertex(const TrSession *session, guint index, tr_point at)
{
    if (!tr_is_sketching(session))
        return false;
    const tr_point vertex = vertex_on_screen(session, index);
    const double reach = fmax(REACH, tr_view_get_viewport(session->view)->zoom / 2);
    return fmax(fabs(at.x - vertex.x), fabs(at.y - vertex.y)) <= reach;
}

/* A click on the last vertex, as a double click is, ends it; so does closing a polygon. */
static bool would_finish(const TrSession *session, tr_point at)
{
    return is_on_vertex(session, sketch_of(session)->len - 1, at) ||
           (tr_current_tool(session) == &tr_tool_polygon && is_on_vertex(session, 0, at));
}

static void add_vertex(TrSession *session, tr_point at)
{
    const tr_point pixel = tr_nearest_pixel(tr_view_get_viewport(session->view), at);
    GArray *sketch = sketch_of(session);
    if (!is_on_vertex(session, sketch->len - 1,
                      tr_viewport_to_screen(tr_view_get_viewport(session->view), pixel)))
        g_array_append_val(sketch, pixel);
    tr_model_changed(session->view, "cursor");
}

/* Whether a press takes hold of what has been drawn before, as the simpler tool's would. */
static const tr_tool *editor_at(const TrSession *session, tr_point at)
{
    const tr_tool *tool =
        tr_current_tool(session) == &tr_tool_polygon ? &tr_tool_region : &tr_tool_line;
    return tr_is_sketching(session) || g_str_equal(tool->cursor(session, at), "crosshair") ? NULL
                                                                                           : tool;
}

static const char *cursor(const TrSession *session, tr_point at)
{
    const tr_tool *editor = editor_at(session, at);
    return editor ? editor->cursor(session, at) : would_finish(session, at) ? "cell" : "crosshair";
}

static void click(TrSession *session, tr_point at)
{
    const tr_tool *editor = editor_at(session, at);
    if (editor)
        editor->click(session, at);
    else if (would_finish(session, at))
        tr_finish_sketch(session);
    else
        add_vertex(session, at);
}

static void follow(TrSession *session, const tr_drag *drag)
{
    const bool polygon = tr_current_tool(session) == &tr_tool_polygon;
    if (!tr_is_sketching(session) &&
        (polygon ? drag->hold.grip.part != TR_PART_NONE : tr_holds_line(session, drag))) {
        (polygon ? tr_tool_region : tr_tool_line).drag(session, drag);
        return;
    }
    add_vertex(session, drag->previous);
    add_vertex(session, drag->to);
}

/* A click that slips is no freehand stroke, and must not end the outline. */
static void drop(TrSession *session, const tr_drag *drag)
{
    if (is_on_vertex(session, 0, drag->from) && sketch_of(session)->len > 2)
        tr_finish_sketch(session);
}

void tr_overlay_sketch(cairo_t *cr, const TrSession *session)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_point pointer = tr_viewport_to_screen(viewport, tr_view_get_cursor(session->view));
    const guint count = sketch_of(session)->len;
    for (guint i = 0; i < count; i++)
        if (i + 1 < count || !isnan(pointer.x + pointer.y))
            tr_add_segment(cr, viewport, vertex_on_screen(session, i),
                           i + 1 < count ? vertex_on_screen(session, i + 1) : pointer);
    tr_stroke_mark(cr);
    if (count > 0)
        tr_draw_handle(cr, vertex_on_screen(session, 0));
}

const tr_tool tr_tool_polygon = {
    .name = "polygon",
    .title = N_("Draw a Polygon"),
    .icon = "tr-polygon-symbolic",
    .key = "z",
    .has_button = true,
    .outline = TR_OUTLINE_POLYGON,
    .cursor = cursor,
    .drag = follow,
    .click = click,
    .drop = drop,
};

const tr_tool tr_tool_path = {
    .name = "path",
    .title = N_("Measure Along a Path"),
    .icon = "tr-path-symbolic",
    .key = "<Shift>z",
    .cursor = cursor,
    .drag = follow,
    .click = click,
    .drop = drop,
};
