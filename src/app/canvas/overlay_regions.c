/* The regions' borders and names, and the handles of the selected one and of the panel. */
#include "app/canvas/overlays.h"
#include "app/models/region_edits.h"
#include "app/models/region_table.h"
#include "render/borders.h"
#include "render/draw/lettering.h"

#define SELECTED_COLOUR 0xfff7d42eU
#define OTHER_COLOUR 0xff8fdcffU
#define FAILED_COLOUR 0xffff7b63U
#define MOST_NAMES 120

static const tr_region *region_of(const TrSession *session, guint index)
{
    return tr_region_item_get_region(tr_region_list_get(session->regions, index));
}

static tr_bitmap bitmap_new(tr_rect box)
{
    return (tr_bitmap){box, g_new0(uint32_t, tr_rect_area(box))};
}

/* It takes the pixels over, since a recording reads them after this has returned. */
static void paint_bitmap(cairo_t *cr, tr_bitmap bitmap)
{
    static const cairo_user_data_key_t key;
    const tr_rect box = bitmap.box;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data((uint8_t *)bitmap.pixels, CAIRO_FORMAT_ARGB32,
                                            (int)box.width, (int)box.height, (int)box.width * 4);
    if (cairo_surface_set_user_data(surface, &key, bitmap.pixels, g_free) != CAIRO_STATUS_SUCCESS)
        g_free(bitmap.pixels);
    cairo_set_source_surface(cr, surface, box.x, box.y);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    cairo_fill(cr);
    cairo_surface_destroy(surface);
}

/* Below the region, which leaves the top to the handle for turning. */
static void draw_name(cairo_t *cr, const tr_viewport *viewport, const tr_region *region,
                      uint32_t colour, bool fails)
{
    const tr_rect box = tr_border_extent(region->box, viewport);
    if (!region->name || tr_rect_is_empty(box))
        return;
    g_autofree char *name = g_utf8_make_valid(region->name, -1);
    g_autofree char *text = g_strconcat(fails ? "✗ " : "", name, NULL);
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    const tr_point size = tr_lettering_set(layout, text);
    const tr_point at = {round(box.x + (box.width - size.x) / 2),
                         fmin(box.y + (double)box.height + 3, viewport->height - size.y)};
    cairo_set_source_rgba(cr, 0, 0, 0, 0.65);
    cairo_rectangle(cr, at.x - 2, at.y, size.x + 4, size.y);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
    tr_lettering_show(cr, layout, at, (tr_point){0, 0});
}

static bool is_selected(const TrSession *session, guint index)
{
    return tr_region_list_get(session->regions, index) ==
           tr_region_list_get_selected(session->regions);
}

void tr_overlay_other_regions(cairo_t *cr, const TrSession *session)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const guint count = tr_region_list_get_count(session->regions);
    tr_rect all = {0};
    guint visible = 0;
    for (guint i = 0; i < count; i++) {
        const tr_rect box = tr_border_extent(region_of(session, i)->box, viewport);
        all = is_selected(session, i) ? all : tr_rect_union(all, box);
        visible += !tr_rect_is_empty(box);
    }
    const tr_bitmap bitmap = bitmap_new(all);
    tr_error unused;
    for (guint i = 0; i < count; i++)
        if (!is_selected(session, i))
            tr_draw_border(&bitmap, region_of(session, i), viewport,
                           tr_region_fails(session, i) ? FAILED_COLOUR : OTHER_COLOUR, &unused);
    paint_bitmap(cr, bitmap);
    for (guint i = 0; visible <= MOST_NAMES && i < count; i++)
        if (!is_selected(session, i))
            draw_name(cr, viewport, region_of(session, i),
                      tr_region_fails(session, i) ? FAILED_COLOUR : OTHER_COLOUR,
                      tr_region_fails(session, i));
}

uint64_t tr_other_regions_key(const TrSession *session)
{
    const tr_argument *corners = tr_document_get_argument(session->document, NULL, "corners");
    uint64_t key = corners ? corners->id : 0;
    for (guint i = 0; i < tr_region_list_get_count(session->regions); i++) {
        const uint64_t id =
            tr_region_item_get_argument(tr_region_list_get(session->regions, i))->id;
        key = (key ^ (is_selected(session, i) ? 1 : 2 * id + tr_region_fails(session, i) + 2)) *
              UINT64_C(0x100000001b3);
    }
    return key;
}

static void draw_handles(cairo_t *cr, const tr_shown_outline *shown)
{
    for (uint32_t i = 0, count = tr_handle_count(shown); i < count; i++)
        tr_draw_handle(cr, tr_handle_place(shown, i));
}

/* A rectangle's own border is the frame of tr_overlay_region(). */
void tr_overlay_selected_region(cairo_t *cr, const TrSession *session)
{
    TrRegionItem *item = tr_region_list_get_selected(session->regions);
    g_auto(tr_outline) outline = {0};
    const tr_shown_outline shown = tr_show_outline(session, item, &outline);
    tr_point foot, handle;
    if (item && (outline.kind != TR_OUTLINE_RECT || !outline.numbers)) {
        const tr_bitmap bitmap = bitmap_new(tr_border_extent(shown.box, shown.viewport));
        tr_error unused;
        tr_draw_border(&bitmap, tr_region_item_get_region(item), shown.viewport, SELECTED_COLOUR,
                       &unused);
        paint_bitmap(cr, bitmap);
    }
    if (!session->selection.crosshair.shown && tr_turn_handle(&shown, &foot, &handle)) {
        tr_add_segment(cr, shown.viewport, foot, handle);
        tr_stroke_mark(cr);
        tr_draw_handle(cr, handle);
    }
    draw_handles(cr, &shown);
}

void tr_overlay_selected_name(cairo_t *cr, const TrSession *session)
{
    for (guint i = 0; i < tr_region_list_get_count(session->regions); i++)
        if (is_selected(session, i))
            draw_name(cr, tr_view_get_viewport(session->view), region_of(session, i),
                      SELECTED_COLOUR, tr_region_fails(session, i));
}

void tr_overlay_vertices(cairo_t *cr, const TrSession *session, const tr_argument *argument,
                         bool closed)
{
    g_auto(tr_outline) outline = {0};
    const tr_shown_outline shown = tr_show_vertices(session, argument, &outline);
    const uint32_t count = (uint32_t)(outline.count / 2);
    for (uint32_t i = 0; i + !closed < count; i++)
        tr_add_segment(cr, shown.viewport, tr_handle_place(&shown, i),
                       tr_handle_place(&shown, (i + 1) % count));
    tr_stroke_mark(cr);
    draw_handles(cr, &shown);
}

void tr_overlay_panel(cairo_t *cr, const TrSession *session)
{
    tr_overlay_vertices(cr, session, tr_document_get_argument(session->document, NULL, "corners"),
                        true);
}
