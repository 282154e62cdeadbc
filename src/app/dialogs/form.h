/* A dialog of labelled fields, from ui/form.ui. It stays open until what was typed will do. */
#pragma once

#include "app/shell/window.h"

G_DECLARE_FINAL_TYPE(TrForm, tr_form, TR, FORM, AdwWindow)

/* Changes a draft as the fields say. A failure goes in the draft's error, and is shown. */
typedef void tr_form_apply(TrForm *form, TrSession *session, tr_revision *draft);

/* `note` stands below the fields, and may be NULL. Present it once it has its fields. */
TrForm *tr_form_new(TrWindow *window, const char *title, const char *note, tr_form_apply *apply);

/* Fields are counted from 0. An entry is added for a NULL `field`. Returns the field. */
gpointer tr_form_add(TrForm *form, const char *label, GtkWidget *field);
gpointer tr_form_field(TrForm *form, int index);

/* An entry's text without the spaces round it, for the caller to free. In a `number`, a decimal
 * comma becomes a point. */
char *tr_form_text(TrForm *form, int index, bool number);
