/* A part of the window whose widgets are a template in ui/. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* Gives the class its template, and the property `session` for the template to bind through. That
 * is kept in the field at `offset`, without a reference: the session outlives every part. */
void tr_part_class_init(GtkWidgetClass *klass, const char *file, size_t offset);
