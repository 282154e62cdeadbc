/* The beam's ellipse, integration area and warnings; and where peaks and cursors lie in the image.
 */
#include "app/canvas/overlays.h"

#include "app/models/curves.h"
#include "numerics/ellipse.h"
#include "render/line_edit.h"

#include <gdk/gdk.h>
#include <pango/pangocairo.h>

#define FAR 1e5 /* cairo's coordinates are fixed-point */
#define ELLIPSE_POINTS 180
#define MOST_MARKS 100
#define TICK 7.0
#define MARGIN 8
#define NARROWEST_BANNER 160.0

typedef struct {
    const tr_viewport *viewport;
    tr_point centre, major, minor; /* the axes as half diameters, in the image */
} frame;

static void line_to(cairo_t *cr, const tr_viewport *viewport, tr_point image)
{
    const tr_point at = tr_viewport_to_screen(viewport, image);
    cairo_line_to(cr, tr_clamp(at.x, -FAR, FAR), tr_clamp(at.y, -FAR, FAR));
}

static void line_in(cairo_t *cr, const frame *beam, double along, double across)
{
    line_to(cr, beam->viewport,
            (tr_point){beam->centre.x + along * beam->major.x + across * beam->minor.x,
                       beam->centre.y + along * beam->major.y + across * beam->minor.y});
}

static void stroke(cairo_t *cr, GdkRGBA colour, double width)
{
    cairo_set_source_rgba(cr, 0, 0, 0, 0.55);
    cairo_set_line_width(cr, width + 2);
    cairo_stroke_preserve(cr);
    gdk_cairo_set_source_rgba(cr, &colour);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static const GdkRGBA sound = {0.34F, 0.89F, 0.54F, 1}, doubtful = {1, 0.48F, 0.39F, 1};

/* The integration area goes only as far as the pixels that were read. */
static void draw_area(cairo_t *cr, const frame *beam, tr_rect region, GdkRGBA colour)
{
    const double right = region.x + (double)region.width, bottom = region.y + (double)region.height;
    for (int corner = 0; corner < 4; corner++)
        line_to(cr, beam->viewport,
                (tr_point){(corner % 3 ? right : region.x) - 0.5,
                           (corner / 2 ? bottom : region.y) - 0.5});
    cairo_save(cr);
    cairo_clip(cr);
    for (int corner = 0; corner < 4; corner++)
        line_in(cr, beam, corner % 3 ? 3 : -3, corner / 2 ? 3 : -3);
    cairo_close_path(cr);
    cairo_set_dash(cr, (const double[]){5, 5}, 2, 0);
    stroke(cr, colour, 1);
    cairo_restore(cr);
}

static void draw_ellipse(cairo_t *cr, const tr_viewport *viewport, const tr_result *result)
{
    const tr_table *table = &result->table;
    const double angle = tr_table_get(table, 0, "angle_deg");
    const double turn = isnan(angle) ? 0 : -angle * G_PI / 180;
    const double a = tr_table_get(table, 0, "d_major") / 2,
                 b = tr_table_get(table, 0, "d_minor") / 2;
    if (isnan(a))
        return;
    const frame beam = {viewport,
                        {tr_table_get(table, 0, "x"), tr_table_get(table, 0, "y")},
                        {a * cos(turn), a * sin(turn)},
                        {-b * sin(turn), b * cos(turn)}};
    const GdkRGBA colour = result->warning_count ? doubtful : sound;
    const bool upright = tr_turn_of_area((tr_ellipse_axes){a, b, turn}) == 0;
    const frame area = upright ? (frame){viewport, beam.centre, {a, 0}, {0, b}} : beam;
    draw_area(cr, &area, result->box, colour);
    for (int axis = 0; axis < 2; axis++) {
        cairo_new_sub_path(cr);
        line_in(cr, &beam, axis - 1, -axis);
        line_in(cr, &beam, 1 - axis, axis);
    }
    stroke(cr, colour, 1);
    for (int i = 0; i < ELLIPSE_POINTS; i++)
        line_in(cr, &beam, cos(2 * G_PI * i / ELLIPSE_POINTS), sin(2 * G_PI * i / ELLIPSE_POINTS));
    cairo_close_path(cr);
    stroke(cr, colour, 2);
}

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
        draw_ellipse(cr, tr_view_get_viewport(session->view), result);
}

void tr_overlay_beam_warnings(cairo_t *cr, const TrSession *session)
{
    const tr_result *result = tr_session_result(session, "beam");
    if (result && result->warning_count > 0)
        draw_warnings(cr, tr_view_get_viewport(session->view), result);
}

/* Adds to the path the pixels that lie at one position of a profile. */
static void add_mark(cairo_t *cr, const tr_viewport *viewport, const tr_result *result, double at)
{
    const tr_shape shape = tr_shape_of(&result->arguments);
    const tr_rect region = result->box;
    const double tick = TICK / viewport->zoom;
    cairo_new_sub_path(cr);
    if (shape.kind == TR_SHAPE_RADIAL) {
        const frame ring = {viewport, shape.from, {at, 0}, {0, at}};
        for (int i = 0; i <= ELLIPSE_POINTS; i++)
            line_in(cr, &ring, cos(2 * G_PI * i / ELLIPSE_POINTS),
                    sin(2 * G_PI * i / ELLIPSE_POINTS));
        return;
    }
    frame place = {viewport, {0, region.y + (region.height - 1.0) / 2}, {1, 0}, {0, 1}};
    double reach = region.height / 2.0;
    if (shape.kind == TR_SHAPE_LINE) {
        const tr_argument *path = tr_arguments_of(&result->arguments, "line").items[0];
        const tr_shape line = tr_path_stretch(&shape, path->numbers, path->count, &at);
        const double turn = atan2(line.to.y - line.from.y, line.to.x - line.from.x);
        place = (frame){viewport, line.from, {cos(turn), sin(turn)}, {-sin(turn), cos(turn)}};
        reach = shape.width / 2.0;
    } else if (tr_is_by_rows(&result->arguments)) {
        place = (frame){viewport, {region.x + (region.width - 1.0) / 2, 0}, {0, 1}, {1, 0}};
        reach = region.width / 2.0;
    }
    line_in(cr, &place, at, -fmax(reach, tick));
    line_in(cr, &place, at, fmax(reach, tick));
}

void tr_overlay_peaks(cairo_t *cr, const TrSession *session)
{
    const tr_result *peaks = tr_session_result(session, "peaks");
    const size_t count = peaks ? tr_table_row_count(&peaks->table) : 0;
    for (size_t row = 0; count <= MOST_MARKS && row < count; row++)
        add_mark(cr, tr_view_get_viewport(session->view), peaks,
                 tr_table_get(&peaks->table, row, "position"));
    cairo_set_dash(cr, (const double[]){3, 5}, 2, 0);
    stroke(cr, (GdkRGBA){1, 0.64F, 0.28F, 1}, 1);
}

void tr_overlay_cursors(cairo_t *cr, const TrSession *session)
{
    const double *at = tr_curves_cursors(session->plots);
    const tr_result *cursors = tr_session_result(session, "cursors");
    for (size_t i = 0; cursors && at && i < 2; i++)
        add_mark(cr, tr_view_get_viewport(session->view), cursors, at[i]);
    stroke(cr, (GdkRGBA){0.86F, 0.54F, 0.87F, 1}, 1);
}
