#include "app/canvas/overlays.h"

/* How far the ink of the rectangle, handles and all, reaches in from its bounds. */
#define OUTLINE_DEPTH 16
#define STALE_OPACITY 0.4
#define NO_MEASURE TR_MEASURE_COUNT

/* Words go on top, so that no line strikes them through. */
static const struct {
    tr_overlay *draw;
    tr_measure shows;
} overlays[] = {
    {tr_overlay_values, NO_MEASURE},        {tr_overlay_cursor, NO_MEASURE},
    {tr_overlay_spot, TR_MEASURE_SPOT},     {tr_overlay_peaks, TR_MEASURE_PEAKS},
    {tr_overlay_cursors, NO_MEASURE},       {tr_overlay_beam, TR_MEASURE_BEAM},
    {tr_overlay_region, NO_MEASURE},        {tr_overlay_shape, NO_MEASURE},
    {tr_overlay_darkest, TR_MEASURE_STATS}, {tr_overlay_brightest, TR_MEASURE_STATS},
    {tr_overlay_colour_bar, NO_MEASURE},    {tr_overlay_beam_warnings, TR_MEASURE_BEAM},
};

void tr_draw_overlays(cairo_t *cr, const TrView *view)
{
    for (size_t i = 0; i < TR_COUNT(overlays); i++) {
        cairo_save(cr);
        overlays[i].draw(cr, view);
        cairo_restore(cr);
    }
}

static cairo_region_t *inked_part(cairo_surface_t *recording, bool hollow, const TrView *view)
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
    const cairo_rectangle_int_t canvas = {0, 0, (int)view->viewport.width,
                                          (int)view->viewport.height};
    cairo_region_intersect_rectangle(part, width > 0 ? &canvas : &(cairo_rectangle_int_t){0});
    return part;
}

void tr_snapshot_overlays(GtkSnapshot *snapshot, const TrView *view,
                          const bool overdue[TR_MEASURE_COUNT])
{
    const tr_viewport *viewport = &view->viewport;
    /* Beyond every edge by more than an outline, whose hollow is found from its bounds. */
    const double beyond = 4 * OUTLINE_DEPTH;
    const cairo_rectangle_t room = {-beyond, -beyond, viewport->width + 2 * beyond,
                                    viewport->height + 2 * beyond};
    for (size_t i = 0; i < TR_COUNT(overlays); i++) {
        cairo_surface_t *recording =
            cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, &room);
        cairo_t *cr = cairo_create(recording);
        overlays[i].draw(cr, view);
        cairo_destroy(cr);
        const bool dim = overlays[i].shows != NO_MEASURE && overdue[overlays[i].shows];
        cairo_region_t *part = inked_part(recording, overlays[i].draw == tr_overlay_region, view);
        for (int piece = 0; piece < cairo_region_num_rectangles(part); piece++) {
            cairo_rectangle_int_t box;
            cairo_region_get_rectangle(part, piece, &box);
            cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT((float)box.x, (float)box.y,
                                                                         (float)box.width,
                                                                         (float)box.height));
            cairo_set_source_surface(cr, recording, 0, 0);
            cairo_paint_with_alpha(cr, dim ? STALE_OPACITY : 1);
            cairo_destroy(cr);
        }
        cairo_region_destroy(part);
        cairo_surface_destroy(recording);
    }
}

void tr_overlay_stroke(cairo_t *cr)
{
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_set_line_width(cr, 3);
    cairo_stroke_preserve(cr);
    cairo_set_source_rgb(cr, 0.97, 0.83, 0.18);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void tr_overlay_handle(cairo_t *cr, tr_point at)
{
    cairo_arc(cr, at.x, at.y, 3.5, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_fill_preserve(cr);
    tr_overlay_stroke(cr);
}
