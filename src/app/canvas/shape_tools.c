#include "app/canvas/shape_tools.h"

static const tr_tool *const tool_for[] = {
    [TR_SELECTION_RECTANGLE] = &tr_tool_region,
    [TR_SELECTION_LINE] = &tr_tool_line,
    [TR_SELECTION_RADIAL] = &tr_tool_radial,
    [TR_SELECTION_CROSSHAIR] = &tr_tool_crosshair,
};

tr_selection_kind tr_current_tool_shape(const TrSession *session)
{
    const tr_tool *tool = tr_current_tool(session);
    for (size_t kind = 0; kind < TR_COUNT(tool_for); kind++)
        if (tool_for[kind] == tool)
            return (tr_selection_kind)kind;
    return tool == &tr_tool_scale || tool == &tr_tool_path ? TR_SELECTION_LINE : TR_SELECTION_NONE;
}

void tr_choose_tool_for_shape(TrSession *session)
{
    const tr_selection_kind kind = tr_selection_kind_of(&session->selection);
    if (kind == TR_SELECTION_RECTANGLE && tr_current_tool(session)->outline != TR_OUTLINE_RECT)
        return;
    if (kind != TR_SELECTION_NONE && kind != tr_current_tool_shape(session))
        g_object_set(session->view, "tool", tool_for[kind]->name, NULL);
}

double tr_line_length(const TrSession *session, double x_size, double y_size)
{
    const tr_argument *path = tr_document_get_argument(session->document, TR_CURVES, "line");
    double length = 0;
    for (size_t i = 2; path && i < path->count; i += 2) {
        const double *to = path->numbers + i, *from = to - 2;
        length += hypot((to[0] - from[0]) * x_size, (to[1] - from[1]) * y_size);
    }
    return length;
}
