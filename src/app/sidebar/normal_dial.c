#include "app/sidebar/normal_dial.h"

#include "app/base/wording.h"
#include "app/plots/theme.h"

/* Most surfaces lean by little, so the rim stands for the least of these that holds the tilt. */
static double rim_degrees(double tilt)
{
    static const double rims[] = {1, 3, 10, 30, 90};
    for (size_t i = 0; i < TR_COUNT(rims); i++)
        if (tilt <= rims[i])
            return rims[i];
    return 180;
}

static void draw_face(const tr_plot *plot, double radius)
{
    cairo_t *cr = plot->cr;
    cairo_arc(cr, 0, 0, radius, 0, 2 * G_PI);
    tr_plot_set_colour(cr, plot->theme.paper, 1);
    cairo_fill_preserve(cr);
    cairo_set_line_width(cr, 1);
    tr_plot_set_colour(cr, plot->theme.ink, 0.25);
    cairo_stroke(cr);
    cairo_arc(cr, 0, 0, radius / 2, 0, 2 * G_PI);
    cairo_move_to(cr, -radius, 0);
    cairo_line_to(cr, radius, 0);
    cairo_move_to(cr, 0, -radius);
    cairo_line_to(cr, 0, radius);
    tr_plot_set_colour(cr, plot->theme.ink, 0.12);
    cairo_stroke(cr);
}

static void draw_needle(const tr_plot *plot, double radius, double tilt, double azimuth)
{
    cairo_t *cr = plot->cr;
    const double rim = rim_degrees(tilt);
    const double angle = isnan(azimuth) ? 0 : azimuth * G_PI / 180;
    const tr_point tip = {radius * tilt / rim * cos(angle), -radius * tilt / rim * sin(angle)};
    const bool below = tip.y <= 0;
    tr_plot_set_colour(cr, plot->theme.ink, 0.6);
    tr_plot_draw_text(plot, tr_say("%.0f°", rim).text, (tr_point){0, below ? radius : -radius},
                      (tr_point){0.5, below});
    tr_plot_set_colour(cr, plot->theme.accent, 1);
    cairo_set_line_width(cr, 2);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, tip.x, tip.y);
    cairo_stroke(cr);
    cairo_arc(cr, tip.x, tip.y, 4, 0, 2 * G_PI);
    cairo_fill(cr);
}

void tr_normal_dial_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TrSession *session = data;
    const tr_result *result = tr_session_result(session, TR_NORMAL);
    const tr_plot plot = {.cr = cr, .theme = tr_plot_theme_of(GTK_WIDGET(area))};
    const double radius = MIN(width, height) / 2.0 - 4;
    cairo_translate(cr, floor(width / 2.0) - 0.5, floor(height / 2.0) - 0.5);
    draw_face(&plot, radius);
    const double tilt = result ? tr_table_get(&result->table, 0, "tilt_deg") : NAN;
    if (!isnan(tilt))
        draw_needle(&plot, radius, tilt, tr_table_get(&result->table, 0, "azimuth_deg"));
}
