/* What is drawn over the image, in plain cairo and in the canvas's coordinates. */
#pragma once

#include "app/models/session.h"
#include "render/draw/marks.h"

#include <gtk/gtk.h>

typedef void tr_overlay(cairo_t *cr, const TrSession *session);

tr_overlay tr_overlay_values;
tr_overlay tr_overlay_darkest;
tr_overlay tr_overlay_brightest;
tr_overlay tr_overlay_spot;
tr_overlay tr_overlay_colour_bar;
tr_overlay tr_overlay_region, tr_overlay_selected_region, tr_overlay_selected_name;
tr_overlay tr_overlay_other_regions, tr_overlay_panel, tr_overlay_sketch, tr_overlay_brush;
tr_overlay tr_overlay_shape;
tr_overlay tr_overlay_cursor;
tr_overlay tr_overlay_peaks;
tr_overlay tr_overlay_cursors;
tr_overlay tr_overlay_glare;
tr_overlay tr_overlay_edges;
tr_overlay tr_overlay_beam;
tr_overlay tr_overlay_beam_warnings;

/* It is slow, and so it is drawn into the picture and kept with that. */
tr_overlay tr_overlay_contours;

/* Every overlay, from the bottom up. */
tr_overlay tr_draw_overlays;

#define TR_MOST_OVERLAYS 32

/* Whether the overlay at this place from the bottom shows a measurement that is stale. */
bool tr_overlay_is_stale(const TrSession *session, size_t index);

/* The regions that are not selected, which stay as they were drawn while another is dragged. The
 * key changes with them, but not with the viewport. */
typedef struct {
    GskRenderNode *node;
    uint64_t key;
} tr_kept_regions;

uint64_t tr_other_regions_key(const TrSession *session);

/* Every overlay on the screen, each in a node no larger than its ink: only those pixels are then
 * drawn again, or sent to the graphics card, when a shape moves. Those that are `overdue` are
 * dimmed. */
void tr_snapshot_overlays(GtkSnapshot *snapshot, const TrSession *session,
                          const bool overdue[TR_MOST_OVERLAYS], tr_kept_regions *kept);

/* Joins the points that an argument lists, which may be NULL, and gives them handles. */
void tr_overlay_vertices(cairo_t *cr, const TrSession *session, const tr_argument *argument,
                         bool closed);
