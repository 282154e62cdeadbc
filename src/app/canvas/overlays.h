/* What is drawn over the image, in plain cairo and in the canvas's coordinates. */
#pragma once

#include "app/state/view.h"

#include <gtk/gtk.h>

typedef void tr_overlay(cairo_t *cr, const TrView *view);

tr_overlay tr_overlay_values;
tr_overlay tr_overlay_darkest;
tr_overlay tr_overlay_brightest;
tr_overlay tr_overlay_spot;
tr_overlay tr_overlay_colour_bar;
tr_overlay tr_overlay_region;
tr_overlay tr_overlay_shape;
tr_overlay tr_overlay_cursor;
tr_overlay tr_overlay_peaks;
tr_overlay tr_overlay_cursors;
tr_overlay tr_overlay_beam;
tr_overlay tr_overlay_beam_warnings;

/* Every overlay, from the bottom up. */
tr_overlay tr_draw_overlays;

/* The same on the screen, each in a node no larger than its ink: only those pixels are then drawn
 * again, or sent to the graphics card, when a shape moves. Those that show an `overdue` measurement
 * are dimmed. */
void tr_snapshot_overlays(GtkSnapshot *snapshot, const TrView *view,
                          const bool overdue[TR_MEASURE_COUNT]);

/* Strokes the path light on dark, so that it shows on any image. */
void tr_overlay_stroke(cairo_t *cr);

/* Something to take hold of. */
void tr_overlay_handle(cairo_t *cr, tr_point at);
