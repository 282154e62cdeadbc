/* Pointing, zooming and panning, which work the same on the image and on its profiles. */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* `axis` is the one that a profile shares with the image, or TR_AXIS_DEFAULT for the image. The
 * session must outlive the widget. */
void tr_navigation_attach(GtkWidget *widget, TrSession *session, tr_axis axis);

/* How much a turn of the wheel, or a slide on a touchpad, magnifies. */
double tr_scrolled_zoom(GtkEventControllerScroll *controller, double dy);
