/* Controls that show and set one field of the session's request, named by its offsetof(). The
 * session must outlive them. */
#pragma once

#include "app/state/session.h"

#include <gtk/gtk.h>

/* For an enum. `titles` follow its order, end in NULL, and are translated here. */
GtkWidget *tr_request_choice_new(TrSession *session, size_t offset, const char *const *titles);

/* For a bool. */
GtkWidget *tr_request_switch_new(TrSession *session, size_t offset);
