/* Controls that show and set one argument of the document, each made from its parameter's
 * declaration. `measurement` and `name` are as tr_revision_set() takes them. They, and the
 * document, must outlive the control. */
#pragma once

#include "app/models/document.h"

#include <gtk/gtk.h>

/* A switch, a list of choices, a field, or buttons that choose and clear a file. */
GtkWidget *tr_control_new(TrDocument *document, const char *measurement, const char *name);

/* Appends the control to an upright box with its title, its help, and room to say why what was
 * typed will not do. Returns that row. */
GtkWidget *tr_control_add(GtkWidget *box, TrDocument *document, const char *measurement,
                          const char *name);

/* What the window calls a parameter, or a word of a choice. */
const char *tr_control_title(const char *word);
