/* Contours, and the key to them and to a colour map in the lower right corner of the image. */
#include "app/canvas/overlays.h"
#include "render/contours.h"
#include "render/draw/lettering.h"

#define BAR_WIDTH 12.0
#define BAR_HEIGHT 144.0
#define PADDING 10.0
#define GAP 5.0

/* Contours are drawn at the colour bar's ticks, so that the bar is their key. */
#define INTERVALS 8

/* Cairo's time for a path grows faster than its length. */
#define SEGMENTS_A_STROKE 64

void tr_overlay_contours(cairo_t *cr, const TrSession *session)
{
    if (!tr_model_get_flag(session->display, "contours"))
        return;
    const tr_ticks levels = tr_contour_levels(tr_display_settings_get(session->display), INTERVALS);
    tr_contours traced = {0};
    tr_error unused;
    if (!tr_trace_contours(tr_preview_get_picture(session->preview),
                           tr_view_get_viewport(session->view), &levels, &traced, &unused))
        traced.count = 0;
    cairo_set_source_rgb(cr, 0.1, 0.85, 0.45);
    cairo_set_line_width(cr, 1);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST);
    for (size_t i = 0; i < traced.count; i++) {
        cairo_move_to(cr, traced.segments[i].from.x, traced.segments[i].from.y);
        cairo_line_to(cr, traced.segments[i].to.x, traced.segments[i].to.y);
        if (i % SEGMENTS_A_STROKE == 0 || i + 1 == traced.count)
            cairo_stroke(cr);
    }
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_DEFAULT);
    free(traced.segments);
}

void tr_overlay_colour_bar(cairo_t *cr, const TrSession *session)
{
    const tr_display *display = tr_display_settings_get(session->display);
    const tr_viewport *viewport = tr_view_get_viewport(session->view);
    const tr_words unit = tr_preview_say_unit(session->preview);
    if (display->map == TR_MAP_GREY && !unit.text[0] && !display->logarithmic &&
        !tr_model_get_flag(session->display, "contours"))
        return;
    const tr_ticks ticks = tr_display_ticks(display, INTERVALS);
    g_autoptr(PangoLayout) layout = tr_lettering_new(cr);
    double room = 0;
    for (uint32_t i = 0; i < ticks.count; i++)
        room = fmax(room, tr_lettering_set(layout, ticks.ticks[i].label).x);
    g_autoptr(GString) title = g_string_new(unit.text);
    g_string_replace(title, ", ", ",\n", 1);
    const tr_point heading = tr_lettering_set(layout, title->str);
    const double top = unit.text[0] ? heading.y + GAP : 0;
    const tr_point size = {fmax(BAR_WIDTH + GAP + room, heading.x) + 2 * PADDING,
                           top + BAR_HEIGHT + 2 * PADDING};
    const tr_point end = tr_viewport_to_screen(
        viewport, (tr_point){viewport->image_width - 0.5, viewport->image_height - 0.5});
    /* With a unit it stands beside the image, as far as there is room. An exported picture has
     * none. */
    double unused, room_to;
    cairo_clip_extents(cr, &unused, &unused, &room_to, &unused);
    const double right =
        fmin(end.x + (unit.text[0] ? size.x + 2 * PADDING : 0), fmin(room_to, viewport->width));
    cairo_translate(cr, floor(right) - size.x - PADDING,
                    floor(fmax(fmin(end.y, viewport->height) - size.y - PADDING, 0)));
    cairo_rectangle(cr, 0, 0, size.x, size.y);
    cairo_set_source_rgb(cr, 0.14, 0.14, 0.14);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.95, 0.95, 0.95);
    tr_lettering_show(cr, layout, (tr_point){PADDING, GAP}, (tr_point){0, 0});
    cairo_translate(cr, PADDING, PADDING + top);
    cairo_rectangle(cr, 0, 0, BAR_WIDTH, BAR_HEIGHT);
    tr_set_source_ramp(cr, display->map, (tr_point){0, BAR_HEIGHT}, (tr_point){0, 0});
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 0.95, 0.95, 0.95);
    for (uint32_t i = 0; i < ticks.count; i++) {
        const double y = (BAR_HEIGHT - 1) *
                         (1 - tr_range_fraction(tr_display_range(display), ticks.ticks[i].value));
        cairo_rectangle(cr, BAR_WIDTH, floor(y), 3, 1);
        cairo_fill(cr);
        tr_lettering_set(layout, ticks.ticks[i].label);
        tr_lettering_show(cr, layout, (tr_point){BAR_WIDTH + GAP, y}, (tr_point){0, 0.5});
    }
}
