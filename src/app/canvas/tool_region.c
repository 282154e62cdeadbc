/* Draws regions, and selects, moves, resizes and turns those that are there. */
#include "app/canvas/tools.h"

#include "render/region_edit.h"

#include <glib/gi18n.h>

static const tr_argument *corners_of(const TrSession *session)
{
    return tr_document_get_argument(session->document, NULL, "corners");
}

/* The inside of a region is left to a tool for another outline, so that an annulus can be drawn
 * about a circle. The rectangle's tool moves them all. */
tr_hold tr_hold_at(const TrSession *session, tr_point at)
{
    g_auto(tr_outline) panel = {0}, selected = {0}, under = {0};
    tr_shown_outline shown = tr_show_vertices(session, corners_of(session), &panel);
    tr_hold hold = {NULL, tr_grip_at(&shown, at)};
    if (hold.grip.part == TR_PART_HANDLE)
        return hold;
    hold.item = tr_region_list_get_selected(session->regions);
    shown = tr_show_outline(session, hold.item, &selected);
    hold.grip = tr_grip_at(&shown, at);
    if (hold.grip.part != TR_PART_NONE)
        return hold;
    TrRegionItem *item = tr_region_at(session, at);
    if (!item && tr_region_grip(shown.viewport, tr_outline_frame(&selected), at))
        item = hold.item;
    tr_show_outline(session, item, &under);
    const tr_outline_kind drawn = tr_current_tool(session)->outline;
    return under.numbers && (drawn == TR_OUTLINE_RECT || drawn == under.kind)
               ? (tr_hold){item, {TR_PART_WHOLE, 0}}
               : (tr_hold){0};
}

static const char *cursor(const TrSession *session, tr_point at)
{
    static const char *const parts[] = {[TR_PART_NONE] = "crosshair",
                                        [TR_PART_WHOLE] = "move",
                                        [TR_PART_HANDLE] = "pointer",
                                        [TR_PART_TURN] = "grab"};
    static const char *const edges[] = {
        [TR_EDGE_LEFT] = "w-resize",
        [TR_EDGE_RIGHT] = "e-resize",
        [TR_EDGE_TOP] = "n-resize",
        [TR_EDGE_BOTTOM] = "s-resize",
        [TR_EDGE_TOP | TR_EDGE_LEFT] = "nw-resize",
        [TR_EDGE_TOP | TR_EDGE_RIGHT] = "ne-resize",
        [TR_EDGE_BOTTOM | TR_EDGE_LEFT] = "sw-resize",
        [TR_EDGE_BOTTOM | TR_EDGE_RIGHT] = "se-resize",
    };
    const tr_grip grip = tr_hold_at(session, at).grip;
    return grip.part == TR_PART_EDGES ? edges[grip.index] : parts[grip.part];
}

/* A corner that would fold the panel over stays where it last was. */
void tr_drag_vertex(TrSession *session, const tr_drag *drag, const char *measurement,
                    const char *name, tr_grip grip)
{
    g_auto(tr_outline) vertices = {0};
    const tr_shown_outline shown = tr_show_vertices(
        session, tr_revision_argument(&drag->before, measurement, name), &vertices);
    tr_revision draft = tr_revision_copy(&drag->before);
    tr_error ignored;
    tr_outline_drag(&shown, grip, drag->from, drag->to, drag->shift, &draft.error);
    tr_revision_set_numbers(&draft, measurement, name, vertices.numbers, vertices.count);
    tr_document_commit(session->document, &draft, TR_EDIT_POINTER, &ignored);
}

static void edit(TrSession *session, const tr_drag *drag)
{
    const tr_hold hold = drag->hold;
    if (!hold.item && hold.grip.part != TR_PART_NONE) {
        tr_drag_vertex(session, drag, NULL, "corners", hold.grip);
        return;
    }
    g_auto(tr_outline) outline = {0};
    const tr_shown_outline shown = tr_show_outline(session, hold.item, &outline);
    tr_revision draft = tr_revision_copy(&drag->before);
    if (hold.item
            ? tr_outline_drag(&shown, hold.grip, drag->from, drag->to, drag->shift, &draft.error)
            : tr_outline_draw(&outline, tr_current_tool(session)->outline, shown.viewport,
                              drag->from, drag->to, &draft.error))
        tr_put_region(session, &draft, hold.item, NULL, &outline);
    tr_document_commit(session->document, &draft, TR_EDIT_POINTER, NULL);
}

static void click(TrSession *session, tr_point at)
{
    TrRegionItem *item = tr_region_at(session, at);
    if (item && tr_region_item_get_region(item)->name)
        tr_document_select_region(session->document, tr_region_item_get_region(item)->name);
    else if (!item && tr_hold_at(session, at).grip.part == TR_PART_NONE)
        tr_document_select(session->document, (tr_selection){0}, TR_EDIT_ONCE);
}

#define REGION_TOOL(word, text, accelerator, kind)                                                 \
    {                                                                                              \
        .name = #word, .title = (text), .icon = "tr-" #word "-symbolic", .key = (accelerator),     \
        .outline = (kind), .has_button = (kind) <= TR_OUTLINE_CIRCLE, .cursor = cursor,            \
        .drag = edit, .click = click                                                               \
    }

const tr_tool tr_tool_region = REGION_TOOL(region, N_("Select a Region"), "r", TR_OUTLINE_RECT);
const tr_tool tr_tool_circle = REGION_TOOL(circle, N_("Draw a Circle"), "d", TR_OUTLINE_CIRCLE);
const tr_tool tr_tool_ellipse =
    REGION_TOOL(ellipse, N_("Draw an Ellipse"), "<Shift>r", TR_OUTLINE_ELLIPSE);
const tr_tool tr_tool_annulus =
    REGION_TOOL(annulus, N_("Draw an Annulus"), "<Shift>g", TR_OUTLINE_ANNULUS);
