/* The beam with its warnings, the spot, and where peaks and cursors lie in the image. */
#include "app/canvas/overlays.h"

#include "app/models/curves.h"

#define MOST_MARKS 100
#define MARGIN 8
#define NARROWEST_BANNER 160.0

/* Here as well as in the sidebar, for whoever is watching the beam from across the bench. */
static void draw_warnings(cairo_t *cr, const tr_viewport *viewport, const tr_result *result)
{
    g_autofree char *text = tr_say_warnings(result);
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cr);
    PangoFontDescription *font = pango_font_description_from_string("Sans Bold 9");
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    /* On the image, to which an exported picture is cropped. */
    const double right =
        fmin(viewport->width, viewport->corner.x + viewport->image_width * viewport->zoom);
    const double left =
        round(fmax(fmin(viewport->corner.x, viewport->width - NARROWEST_BANNER), 0));
    cairo_translate(cr, left, round(tr_clamp(viewport->corner.y, 0, viewport->height / 2)));
    pango_layout_set_width(
        layout, pango_units_from_double(fmax(right - left, NARROWEST_BANNER) - 4 * MARGIN));
    pango_layout_set_text(layout, text, -1);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_set_source_rgba(cr, 0.75, 0.11, 0.16, 0.92);
    cairo_rectangle(cr, MARGIN, MARGIN, width + 2 * MARGIN, height + MARGIN);
    cairo_fill(cr);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_move_to(cr, 2 * MARGIN, 1.5 * MARGIN);
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

void tr_overlay_beam(cairo_t *cr, const TrSession *session)
{
    const tr_result *result = tr_session_result(session, "beam");
    if (result)
        tr_draw_beam(cr, tr_view_get_viewport(session->view), result);
}

void tr_overlay_beam_warnings(cairo_t *cr, const TrSession *session)
{
    const tr_result *result = tr_session_result(session, "beam");
    if (result && result->warning_count > 0)
        draw_warnings(cr, tr_view_get_viewport(session->view), result);
}

void tr_overlay_spot(cairo_t *cr, const TrSession *session)
{
    const tr_result *spot = tr_session_result(session, "spot");
    if (spot && spot->mask)
        tr_draw_spot(cr, tr_view_get_viewport(session->view), spot);
}

void tr_overlay_peaks(cairo_t *cr, const TrSession *session)
{
    const tr_result *peaks = tr_session_result(session, "peaks");
    const size_t count = peaks ? tr_table_row_count(&peaks->table) : 0;
    for (size_t row = 0; count <= MOST_MARKS && row < count; row++)
        tr_add_profile_mark(cr, tr_view_get_viewport(session->view), peaks,
                            tr_shape_of(&peaks->arguments),
                            tr_table_get(&peaks->table, row, "position"));
    cairo_set_dash(cr, (const double[]){3, 5}, 2, 0);
    tr_stroke_fringed(cr, (tr_colour){1, 0.64F, 0.28F, 1}, 1, 0.55);
}

void tr_overlay_cursors(cairo_t *cr, const TrSession *session)
{
    const double *at = tr_curves_cursors(session->plots);
    const tr_result *cursors = tr_session_result(session, "cursors");
    for (size_t i = 0; cursors && at && i < 2; i++)
        tr_add_profile_mark(cr, tr_view_get_viewport(session->view), cursors,
                            tr_shape_of(&cursors->arguments), at[i]);
    tr_stroke_fringed(cr, (tr_colour){0.86F, 0.54F, 0.87F, 1}, 1, 0.55);
}
