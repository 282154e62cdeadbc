/* The shape, from the keyboard. */
#include "app/actions/actions.h"

#include "app/canvas/shape_tools.h"
#include "app/dialogs/dialogs.h"

#define STRIDE 10

static bool can_undo(TrWindow *window)
{
    return tr_document_can_undo(window->session->document);
}

static bool can_redo(TrWindow *window)
{
    return tr_document_can_redo(window->session->document);
}

static void undo(TrWindow *window)
{
    tr_document_undo(window->session->document);
    tr_choose_tool_for_shape(window->session);
}

static void redo(TrWindow *window)
{
    tr_document_redo(window->session->document);
    tr_choose_tool_for_shape(window->session);
}

/* The selected region, if the keys are for its outline. A rectangle is the selection's own. */
static TrRegionItem *outlined(const TrSession *session)
{
    TrRegionItem *item = tr_region_list_get_selected(session->regions);
    return item && !tr_region_item_get_argument(item)->content &&
                   tr_selection_kind_of(&session->selection) == TR_SELECTION_NONE
               ? item
               : NULL;
}

/* The shape of the tool in hand, which is made if it has not been drawn. */
static void type_shape(TrWindow *window)
{
    TrSession *session = window->session;
    const tr_selection_kind drawn = tr_selection_kind_of(&session->selection);
    const tr_selection_kind wanted = tr_current_tool_shape(window->session);
    if (outlined(session) && wanted <= TR_SELECTION_RECTANGLE) {
        tr_region_dialog_show(window);
        return;
    }
    tr_document_end_edit(session->document);
    if (drawn == TR_SELECTION_NONE || (wanted != TR_SELECTION_NONE && wanted != drawn))
        tr_document_select(
            session->document,
            tr_selection_centred(wanted, tr_image_bounds(tr_frame_get(session->frame)->image)),
            TR_EDIT_KEYS);
    g_object_set(window->session->view, "sidebar", TRUE, NULL);
    g_signal_emit_by_name(window->session->view, TR_TYPE_THE_SHAPE);
}

static void set_scale(TrWindow *window)
{
    g_object_set(window->session->view, "sidebar", TRUE, NULL);
    g_signal_emit_by_name(window->session->view, TR_TYPE_THE_SCALE);
}

static bool has_shape(TrWindow *window)
{
    return tr_window_has_image(window) &&
           (outlined(window->session) ||
            tr_selection_kind_of(&window->session->selection) != TR_SELECTION_NONE);
}

static void nudge(TrSession *session, bool stretches, tr_point by)
{
    const tr_rect bounds = tr_image_bounds(tr_frame_get(session->frame)->image);
    if (!outlined(session)) {
        const tr_selection selection = (stretches ? tr_selection_stretched : tr_selection_moved)(
            session->selection, by, bounds);
        tr_document_select(session->document, selection, TR_EDIT_KEYS);
        return;
    }
    g_auto(tr_outline) outline = {0};
    tr_show_outline(session, outlined(session), &outline);
    (stretches ? tr_outline_stretch : tr_outline_move)(&outline, by, bounds);
    tr_commit_region(session, outlined(session), &outline, TR_EDIT_KEYS);
}

static void move(TrWindow *window, tr_point by)
{
    nudge(window->session, false, by);
}

static void stretch(TrWindow *window, tr_point by)
{
    nudge(window->session, true, by);
}

#define ARROW(how, x, y) .shift = (how), .by = {x, y}, .is_enabled = has_shape

static const tr_action actions[] = {
    {"undo", N_("Undo"), "<Control>z", TR_MENU_MAIN, undo, .is_enabled = can_undo},
    {"redo", N_("Redo"), "<Control><Shift>z", TR_MENU_MAIN, redo, .is_enabled = can_redo},
    {"type-shape", N_("Type the Shape…"), "<Control>g", TR_MENU_MAIN, type_shape,
     .is_enabled = tr_window_has_image},
    {"set-scale", N_("Set the Scale…"), "<Control>u", TR_MENU_MAIN, set_scale,
     .is_enabled = tr_window_has_image},
    {"move-left", N_("Move Left by a Pixel"), "Left", ARROW(move, -1, 0)},
    {"move-right", N_("Move Right by a Pixel"), "Right", ARROW(move, 1, 0)},
    {"move-up", N_("Move Up by a Pixel"), "Up", ARROW(move, 0, -1)},
    {"move-down", N_("Move Down by a Pixel"), "Down", ARROW(move, 0, 1)},
    {"stride-left", N_("Move Left by Ten Pixels"), "<Shift>Left", ARROW(move, -STRIDE, 0)},
    {"stride-right", N_("Move Right by Ten Pixels"), "<Shift>Right", ARROW(move, STRIDE, 0)},
    {"stride-up", N_("Move Up by Ten Pixels"), "<Shift>Up", ARROW(move, 0, -STRIDE)},
    {"stride-down", N_("Move Down by Ten Pixels"), "<Shift>Down", ARROW(move, 0, STRIDE)},
    {"stretch-left", N_("Move the End or Corner Left"), "<Control>Left", ARROW(stretch, -1, 0)},
    {"stretch-right", N_("Move the End or Corner Right"), "<Control>Right", ARROW(stretch, 1, 0)},
    {"stretch-up", N_("Move the End or Corner Up"), "<Control>Up", ARROW(stretch, 0, -1)},
    {"stretch-down", N_("Move the End or Corner Down"), "<Control>Down", ARROW(stretch, 0, 1)},
};

const tr_action_group tr_actions_shape = {N_("Shape"), actions, .count = TR_COUNT(actions)};
