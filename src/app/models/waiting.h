/* Holds back an export or a copy whose numbers are dimmed. Once they have left the window, nothing
 * would show that they answer an older request. */
#pragma once

#include "app/models/session.h"

typedef bool tr_is_stale(const TrSession *session, gconstpointer data);

/* `error` is NULL if the numbers are current, and otherwise says why they never will be. */
typedef void tr_wait_ended(gpointer data, const tr_error *error);

/* Calls `ended` once, as soon as the numbers are no longer stale, which may be at once. Meanwhile
 * the statistics are measured even if they are not shown, and the program does not end. An edit or
 * a step to another frame ends the wait with an error, since the next numbers answer that. */
void tr_when_current(TrSession *session, tr_is_stale *is_stale, tr_wait_ended *ended,
                     gpointer data);
