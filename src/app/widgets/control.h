/* Controls that show and set one argument of the document. `measurement` and `name` are as
 * tr_revision_set() takes them, and must be static. The document must outlive the control. */
#pragma once

#include "app/models/document.h"

#include <gtk/gtk.h>

/* For a choice . `titles` follow its order, end in NULL, and are
 * translated here. */
GtkWidget *tr_argument_choice_new(TrDocument *document, const char *measurement, const char *name,
                                  const char *const *titles);

GtkWidget *tr_argument_switch_new(TrDocument *document, const char *measurement, const char *name);
