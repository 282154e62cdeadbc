/* Which of a session's measurements run when, and which answers are kept. Private to the session:
 * the rest of the window changes it through session.h. */
#pragma once

#include "app/state/session.h"

/* These two take effect at the next tr_schedule_stale(). A result that is not wanted is dropped. */
void tr_schedule_want(TrSession *session, tr_measure measure, bool wanted);
void tr_schedule_mark_stale(TrSession *session, tr_measure measure);

/* Gives the worker what is stale, or everything that is wanted. */
void tr_schedule_stale(TrSession *session);
void tr_schedule_all(TrSession *session);

/* Answers that are on their way are for another image or device, and will not be shown. */
void tr_schedule_abandon(TrSession *session);

/* Drops every result, and the timing history. */
void tr_schedule_forget(TrSession *session);

/* Takes over the document's contents as the coming frame, and measures it out of sight. */
void tr_schedule_expect(TrSession *session, tr_document *document);

/* Keeps an answer that has not been abandoned, with a reference of its own. */
void tr_schedule_accept(TrSession *session, const tr_outcome *outcome);
