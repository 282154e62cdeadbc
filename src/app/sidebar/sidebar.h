/* The sidebar and its panels. */
#pragma once

#include "app/models/session.h"
#include "app/widgets/panel.h"

/* Builds one panel, which keeps itself up to date. The session outlives it. */
typedef GtkWidget *tr_panel_builder(TrSession *session);

tr_panel_builder tr_panel_cards;
tr_panel_builder tr_panel_shape;
tr_panel_builder tr_panel_scale;
tr_panel_builder tr_panel_image;
tr_panel_builder tr_panel_values;
tr_panel_builder tr_panel_stats;
tr_panel_builder tr_panel_normal;
tr_panel_builder tr_panel_timing;

/* The pages Results, Image and Speed, each with its panels one above the other. */
GtkWidget *tr_sidebar_new(TrSession *session);
