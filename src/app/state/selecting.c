#include "app/state/selecting.h"

tr_selection tr_session_selection(const TrSession *session)
{
    return (tr_selection){session->request.region, session->request.shape, session->crosshair};
}

tr_selection_kind tr_session_selection_kind(const TrSession *session)
{
    const tr_selection selection = tr_session_selection(session);
    return tr_selection_kind_of(&selection);
}

static bool is_loose(tr_crosshair crosshair)
{
    return crosshair.shown && !crosshair.frozen;
}

void tr_session_select(TrSession *session, tr_selection selection, tr_edit edit)
{
    const tr_selection before = tr_session_selection(session);
    if (tr_selection_equal(&before, &selection))
        return;
    /* Where a crosshair merely passed is nothing to go back to. */
    if (is_loose(before.crosshair))
        session->undo.under_way = edit;
    else
        tr_undo_record(&session->undo, &before,
                       is_loose(selection.crosshair) ? TR_EDIT_ONCE : edit);
    tr_session_put_selection(session, &selection);
}

void tr_session_set_region(TrSession *session, tr_rect region)
{
    tr_session_select(session, (tr_selection){.region = region}, TR_EDIT_ONCE);
}

void tr_session_set_shape(TrSession *session, tr_shape shape, tr_edit edit)
{
    tr_session_select(session, (tr_selection){.shape = shape}, edit);
}

void tr_session_end_edit(TrSession *session)
{
    session->undo.under_way = TR_EDIT_ONCE;
}

void tr_session_undo(TrSession *session)
{
    tr_selection selection = tr_session_selection(session);
    selection.crosshair.frozen = selection.crosshair.shown;
    if (tr_undo_back(&session->undo, &selection))
        tr_session_put_selection(session, &selection);
}

void tr_session_redo(TrSession *session)
{
    tr_selection selection = tr_session_selection(session);
    if (tr_undo_forward(&session->undo, &selection))
        tr_session_put_selection(session, &selection);
}

void tr_session_drop_loose_crosshair(TrSession *session)
{
    if (!is_loose(session->crosshair))
        return;
    tr_selection selection = {0};
    if (session->undo.undoable > 0)
        selection = session->undo.steps[--session->undo.undoable];
    tr_session_end_edit(session);
    tr_session_put_selection(session, &selection);
}

uint32_t tr_session_line_width(const TrSession *session)
{
    const tr_shape *shape = &session->request.shape;
    for (uint32_t step = session->undo.undoable; shape->kind != TR_SHAPE_LINE && step > 0; step--)
        shape = &session->undo.steps[step - 1].shape;
    return MAX(shape->width, 1);
}
