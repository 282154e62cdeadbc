#include "app/canvas/overlays.h"

/* How far the ink of the rectangle, handles and all, reaches in from its bounds. */
#define OUTLINE_DEPTH 16
#define STALE_OPACITY 0.4

/* Words go on top, so that no line strikes them through. */
static const struct {
    tr_overlay *draw;
    const char *shows; /* a measurement, or NULL */
} overlays[] = {
    {tr_overlay_values, NULL},        {tr_overlay_glare, "glare"},
    {tr_overlay_panel, NULL},         {tr_overlay_other_regions, NULL},
    {tr_overlay_cursor, NULL},        {tr_overlay_spot, "spot"},
    {tr_overlay_peaks, "peaks"},      {tr_overlay_cursors, NULL},
    {tr_overlay_beam, "beam"},        {tr_overlay_selected_region, NULL},
    {tr_overlay_region, NULL},        {tr_overlay_sketch, NULL},
    {tr_overlay_brush, NULL},         {tr_overlay_selected_name, NULL},
    {tr_overlay_shape, NULL},         {tr_overlay_darkest, TR_STATS},
    {tr_overlay_brightest, TR_STATS}, {tr_overlay_edges, "mtf"},
    {tr_overlay_colour_bar, NULL},    {tr_overlay_beam_warnings, "beam"},
};

G_STATIC_ASSERT(TR_COUNT(overlays) <= TR_MOST_OVERLAYS);

bool tr_overlay_is_stale(const TrSession *session, size_t index)
{
    return index < TR_COUNT(overlays) && overlays[index].shows &&
           tr_measurement_is_stale(tr_session_find(session, overlays[index].shows));
}

void tr_draw_overlays(cairo_t *cr, const TrSession *session)
{
    for (size_t i = 0; i < TR_COUNT(overlays); i++) {
        cairo_save(cr);
        overlays[i].draw(cr, session);
        cairo_restore(cr);
    }
}

static cairo_region_t *inked_part(cairo_surface_t *recording, bool hollow, const TrSession *session)
{
    double x, y, width, height;
    cairo_recording_surface_ink_extents(recording, &x, &y, &width, &height);
    const cairo_rectangle_int_t ink = {(int)x - 1, (int)y - 1, (int)width + 2, (int)height + 2};
    cairo_region_t *part = cairo_region_create_rectangle(&ink);
    if (hollow && MIN(ink.width, ink.height) > 2 * OUTLINE_DEPTH)
        cairo_region_subtract_rectangle(
            part, &(cairo_rectangle_int_t){ink.x + OUTLINE_DEPTH, ink.y + OUTLINE_DEPTH,
                                           ink.width - 2 * OUTLINE_DEPTH,
                                           ink.height - 2 * OUTLINE_DEPTH});
    const cairo_rectangle_int_t canvas = {0, 0, (int)tr_view_get_viewport(session->view)->width,
                                          (int)tr_view_get_viewport(session->view)->height};
    cairo_region_intersect_rectangle(part, width > 0 ? &canvas : &(cairo_rectangle_int_t){0});
    return part;
}

static void snapshot_overlay(GtkSnapshot *snapshot, const TrSession *session, tr_overlay *draw,
                             bool dim)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    /* Beyond every edge by more than an outline, whose hollow is found from its bounds. */
    const double beyond = 4 * OUTLINE_DEPTH;
    const cairo_rectangle_t room = {-beyond, -beyond, viewport->width + 2 * beyond,
                                    viewport->height + 2 * beyond};
    cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &room);
    cairo_t *cr = cairo_create(recording);
    draw(cr, session);
    cairo_destroy(cr);
    cairo_region_t *part = inked_part(recording, draw == tr_overlay_region, session);
    for (int piece = 0; piece < cairo_region_num_rectangles(part); piece++) {
        cairo_rectangle_int_t box;
        cairo_region_get_rectangle(part, piece, &box);
        cr = gtk_snapshot_append_cairo(
            snapshot,
            &GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height));
        cairo_set_source_surface(cr, recording, 0, 0);
        cairo_paint_with_alpha(cr, dim ? STALE_OPACITY : 1);
        cairo_destroy(cr);
    }
    cairo_region_destroy(part);
    cairo_surface_destroy(recording);
}

static void snapshot_kept(GtkSnapshot *snapshot, const TrSession *session, tr_kept_regions *kept)
{
    const uint64_t key = tr_other_regions_key(session);
    if (key != kept->key || !kept->node) {
        GtkSnapshot *own = gtk_snapshot_new();
        snapshot_overlay(own, session, tr_overlay_other_regions, false);
        g_clear_pointer(&kept->node, gsk_render_node_unref);
        *kept = (tr_kept_regions){gtk_snapshot_free_to_node(own), key};
    }
    if (kept->node)
        gtk_snapshot_append_node(snapshot, kept->node);
}

void tr_snapshot_overlays(GtkSnapshot *snapshot, const TrSession *session,
                          const bool overdue[TR_MOST_OVERLAYS], tr_kept_regions *kept)
{
    for (size_t i = 0; i < TR_COUNT(overlays); i++)
        if (overlays[i].draw == tr_overlay_other_regions)
            snapshot_kept(snapshot, session, kept);
        else
            snapshot_overlay(snapshot, session, overlays[i].draw, overdue[i]);
}
