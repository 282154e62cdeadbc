/* The average normal seen from above: its azimuth is the needle's direction, its tilt the length.
 */
#pragma once

#include "app/models/session.h"

#include <gtk/gtk.h>

/* The session must outlive the dial. */
GtkWidget *tr_normal_dial_new(TrSession *session);
