/* The average normal seen from above: its azimuth is the needle's direction, its tilt the length.
 */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The drawing function of an area, whose data is the session. */
void tr_normal_dial_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data);
