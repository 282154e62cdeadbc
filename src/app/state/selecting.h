/* Choosing the session's shape, in steps that can be undone. All emit changed::request. */
#pragma once

#include "app/state/session.h"

tr_selection tr_session_selection(const TrSession *session);
tr_selection_kind tr_session_selection_kind(const TrSession *session);

void tr_session_select(TrSession *session, tr_selection selection, tr_edit edit);

/* A line or rings over the whole image. */
void tr_session_set_shape(TrSession *session, tr_shape shape, tr_edit edit);

/* Makes the next change a step of its own. */
void tr_session_end_edit(TrSession *session);

void tr_session_undo(TrSession *session);
void tr_session_redo(TrSession *session);

/* Puts back what a crosshair replaced, unless it has been frozen. */
void tr_session_drop_loose_crosshair(TrSession *session);

/* The width of the latest line, which the next one takes. */
uint32_t tr_session_line_width(const TrSession *session);
