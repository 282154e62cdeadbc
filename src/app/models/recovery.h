/* Keeps a copy of unsaved work under the user's state folder, to bring back after a crash.
 *
 * Each window that has any has a private folder there, with the analysis and a list of what was
 * open. It holds a lock on that folder, which the system releases however the process ends. So a
 * folder that can be locked was left behind, and only one window at a time can offer it. */
#pragma once

#include "app/models/session.h"

typedef struct tr_recovery tr_recovery;

/* Starts keeping the copy, for as long as the session lasts. The session owns it. */
tr_recovery *tr_recovery_start(TrSession *session);

/* Removes the copy and makes no more, once the user has let the work go. */
void tr_recovery_stop(tr_recovery *self);

/* Claims the newest work that was left behind, and returns a few words for it, which the caller
 * frees; or NULL if there is none. One of the three below must follow. */
char *tr_recovery_claim(tr_recovery *self);
void tr_recovery_restore(tr_recovery *self);
void tr_recovery_discard(tr_recovery *self);
void tr_recovery_leave(tr_recovery *self);
