/* The image, with its overlays. Its size is the view's viewport. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

G_DECLARE_FINAL_TYPE(TrCanvas, tr_canvas, TR, CANVAS, GtkWidget)

GtkWidget *tr_canvas_new(TrSession *session);
