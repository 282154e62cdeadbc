/* Paints pixels out of every measurement. Each dab is an exclusion in the document, so it is
 * undone, saved and copied as a command like any other edit. With Shift it rubs exclusions out. */
#include "app/canvas/overlays.h"
#include "app/canvas/tools.h"

#include "analysis/skipping.h"
#include "app/base/wording.h"

#include <glib/gi18n.h>

#define BRUSH_RADIUS 12.0

static const char *cursor(G_GNUC_UNUSED const TrSession *session, G_GNUC_UNUSED tr_point at)
{
    return "crosshair";
}

/* In the image's pixels. The brush keeps its size on the screen, so zooming in makes it finer. */
static double radius_in(const tr_viewport *viewport)
{
    return floor(BRUSH_RADIUS / viewport->zoom);
}

/* Dabs lie on a lattice, so that going over a place again adds nothing. */
static void dab(tr_revision *draft, const tr_viewport *viewport, tr_point at)
{
    const double radius = radius_in(viewport), pitch = fmax(floor(radius / 3), 1);
    const tr_point pixel = tr_viewport_to_image(viewport, at);
    const tr_words circle = tr_say("circle:%.0f,%.0f,%.0f", round(pixel.x / pitch) * pitch + 0,
                                   round(pixel.y / pitch) * pitch + 0, radius);
    const tr_arguments given = tr_arguments_of(&draft->analysis.shared, tr_parameter_exclude.name);
    for (uint32_t i = 0; i < given.count; i++)
        if (g_str_equal(given.items[i]->text, circle.text))
            return;
    tr_revision_set(draft, NULL, tr_parameter_exclude.name, circle.text);
}

static bool covers(const tr_argument *exclusion, const tr_viewport *viewport, tr_point at)
{
    const tr_point pixel = tr_viewport_pixel_at(viewport, at);
    const tr_rect bounds = {0, 0, viewport->image_width, viewport->image_height};
    const tr_rect only = tr_rect_intersect(bounds, (tr_rect){(int)pixel.x, (int)pixel.y, 1, 1});
    tr_error unused;
    tr_regions *regions = tr_rect_is_empty(only) ? NULL : tr_regions_new(&unused);
    uint64_t area = 0;
    if (regions && tr_add_outline(exclusion, NULL, "", only, regions, &unused))
        for (uint32_t i = 0; i < regions->count; i++)
            area += regions->items[i].area;
    tr_regions_unref(regions);
    return area > 0;
}

static void rub(tr_revision *draft, const tr_viewport *viewport, tr_point at)
{
    tr_arguments *shared = &draft->analysis.shared;
    for (uint32_t i = shared->count; i-- > 0;)
        if (shared->items[i]->parameter == &tr_parameter_exclude &&
            covers(shared->items[i], viewport, at))
            tr_arguments_remove_at(shared, i, 1);
}

static void paint(TrSession *session, const tr_drag *drag)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_point from = drag->previous, way = {drag->to.x - from.x, drag->to.y - from.y};
    const uint32_t steps = (uint32_t)(3 * hypot(way.x, way.y) / BRUSH_RADIUS) + 1;
    tr_revision draft = tr_document_draft(session->document);
    for (uint32_t i = 0; i <= steps; i++)
        (drag->shift ? rub : dab)(
            &draft, viewport, (tr_point){from.x + way.x * i / steps, from.y + way.y * i / steps});
    tr_document_commit(session->document, &draft, TR_EDIT_POINTER, NULL);
}

void tr_overlay_brush(cairo_t *cr, const TrSession *session)
{
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_point at = tr_viewport_to_screen(viewport, tr_view_get_cursor(session->view));
    if (tr_current_tool(session) != &tr_tool_mask || isnan(at.x + at.y))
        return;
    cairo_arc(cr, at.x, at.y, (radius_in(viewport) + 0.5) * viewport->zoom, 0, 2 * G_PI);
    tr_stroke_mark(cr);
}

const tr_tool tr_tool_mask = {
    .name = "mask",
    .title = N_("Paint a Mask"),
    .icon = "tr-mask-symbolic",
    .key = "<Shift>x",
    .cursor = cursor,
    .drag = paint,
};
