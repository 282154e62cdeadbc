#include "app/canvas/shape_tools.h"

static const tr_tool *const tool_for[] = {
    [TR_SELECTION_RECTANGLE] = &tr_tool_region,
    [TR_SELECTION_LINE] = &tr_tool_line,
    [TR_SELECTION_RADIAL] = &tr_tool_radial,
    [TR_SELECTION_CROSSHAIR] = &tr_tool_crosshair,
};

tr_selection_kind tr_view_tool_shape(const TrView *view)
{
    const tr_tool *tool = tr_tools[view->tool];
    for (size_t kind = 0; kind < TR_COUNT(tool_for); kind++)
        if (tool_for[kind] == tool)
            return (tr_selection_kind)kind;
    return tool == &tr_tool_scale ? TR_SELECTION_LINE : TR_SELECTION_NONE;
}

static void choose_tool(TrView *view, const tr_tool *tool)
{
    for (uint32_t i = 0; tr_tools[i]; i++)
        if (tr_tools[i] == tool)
            tr_view_set_tool(view, i);
}

void tr_view_match_tool(TrView *view)
{
    const tr_selection_kind kind = tr_session_selection_kind(view->session);
    if (kind != TR_SELECTION_NONE && kind != tr_view_tool_shape(view))
        choose_tool(view, tool_for[kind]);
}
