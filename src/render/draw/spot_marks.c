/* The spot's outline and centroid. The outline is found on the screen's grid, so a maze costs no
 * more than a disc. */
#include "render/draw/marks.h"

#include <math.h>

#define OUTSIDE (-1)
#define OUTLINE UINT32_C(0xff57e389)
#define SHADOW UINT32_C(0x99000000)

/* The mask's column or row under each of `count` screen pixels, from `first`. */
static int32_t *mask_indices(double first, int count, double corner, double zoom, double origin,
                             uint32_t size)
{
    int32_t *indices = g_new0(int32_t, (size_t)count);
    for (int i = 0; i < count; i++) {
        const double index = floor((first + i + 0.5 - corner) / zoom) - origin;
        indices[i] = index >= 0 && index < size ? (int32_t)index : OUTSIDE;
    }
    return indices;
}

static bool is_set(const tr_image *mask, int32_t x, int32_t y)
{
    return x != OUTSIDE && y != OUTSIDE && ((const uint8_t *)tr_image_row(mask, (uint32_t)y))[x];
}

/* Colour just outside the edge and shadow just inside, so that it shows on any image. */
static void trace(cairo_surface_t *surface, const tr_image *mask, const int32_t *xs,
                  const int32_t *ys)
{
    const int width = cairo_image_surface_get_width(surface);
    const int height = cairo_image_surface_get_height(surface);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(surface);
    for (int j = 1; pixels && j < height - 1; j++)
        for (int i = 1; i < width - 1; i++) {
            const bool inside = is_set(mask, xs[i], ys[j]);
            if (inside != is_set(mask, xs[i - 1], ys[j]) ||
                inside != is_set(mask, xs[i + 1], ys[j]) ||
                inside != is_set(mask, xs[i], ys[j - 1]) ||
                inside != is_set(mask, xs[i], ys[j + 1]))
                pixels[(size_t)j * width + i] = inside ? SHADOW : OUTLINE;
        }
    cairo_surface_mark_dirty(surface);
}

static void draw_outline(cairo_t *cr, const tr_viewport *viewport, const tr_result *spot)
{
    const tr_image_info *box = &spot->mask->info;
    const tr_point origin = {tr_table_get(&spot->table, 0, "left"),
                             tr_table_get(&spot->table, 0, "top")};
    const tr_point from =
        tr_viewport_to_screen(viewport, (tr_point){origin.x - 0.5, origin.y - 0.5});
    const double left = floor(fmax(from.x, 0)) - 2, top = floor(fmax(from.y, 0)) - 2;
    const double right = fmin(from.x + box->width * viewport->zoom, viewport->width) + 3;
    const double bottom = fmin(from.y + box->height * viewport->zoom, viewport->height) + 3;
    if (right < left + 3 || bottom < top + 3)
        return;
    const int width = (int)(right - left), height = (int)(bottom - top);
    int32_t *xs =
        mask_indices(left, width, viewport->corner.x, viewport->zoom, origin.x, box->width);
    int32_t *ys =
        mask_indices(top, height, viewport->corner.y, viewport->zoom, origin.y, box->height);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    trace(surface, spot->mask, xs, ys);
    g_free(xs);
    g_free(ys);
    cairo_set_source_surface(cr, surface, left, top);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_surface_destroy(surface);
}

void tr_draw_spot(cairo_t *cr, const tr_viewport *viewport, const tr_result *spot)
{
    draw_outline(cr, viewport, spot);
    const tr_point at =
        tr_viewport_to_screen(viewport, (tr_point){tr_table_get(&spot->table, 0, "centroid_x"),
                                                   tr_table_get(&spot->table, 0, "centroid_y")});
    if (!(at.x >= 0 && at.x <= viewport->width && at.y >= 0 && at.y <= viewport->height))
        return;
    const tr_point centre = {floor(at.x) + 0.5, floor(at.y) + 0.5};
    cairo_move_to(cr, centre.x - 5.5, centre.y);
    cairo_rel_line_to(cr, 11, 0);
    cairo_move_to(cr, centre.x, centre.y - 5.5);
    cairo_rel_line_to(cr, 0, 11);
    tr_stroke_mark(cr);
}
