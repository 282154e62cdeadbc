/* The column or row that is pointed at, here or in the image, with its value. */
#include "app/plot/layers.h"

#include "app/wording.h"

#define PADDING 4.0
#define CLEARANCE 10.0

/* Beside the line, on whichever side has room, and at the end away from the curve. */
static void draw_readout(const tr_plot *plot, const char *text, tr_point dot)
{
    const tr_point size = tr_plot_text_size(plot, text);
    const double width = size.x + 2 * PADDING;
    const double height = size.y + PADDING;
    tr_point corner;
    if (plot->transposed) {
        corner.x = dot.x < plot->width / 2 ? plot->width - width - PADDING : PADDING;
        corner.y = dot.y > height + CLEARANCE ? dot.y - CLEARANCE - height : dot.y + CLEARANCE;
    } else {
        corner.x =
            dot.x + CLEARANCE + width < plot->width ? dot.x + CLEARANCE : dot.x - CLEARANCE - width;
        corner.y = dot.y > plot->height / 2 ? PADDING : plot->height - height - PADDING;
    }
    tr_plot_set_colour(plot->cr, plot->theme.paper, 0.88);
    cairo_rectangle(plot->cr, round(corner.x), round(corner.y), width, height);
    cairo_fill(plot->cr);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    tr_plot_draw_text(plot, text, (tr_point){corner.x + PADDING, corner.y + PADDING / 2},
                      (tr_point){0, 0});
}

void tr_layer_cursor(const tr_plot *plot, const tr_profile_scene *scene)
{
    cairo_t *cr = plot->cr;
    const double position =
        scene->axis == TR_AXIS_ROWS ? scene->view->cursor.y : scene->view->cursor.x;
    if (isnan(position))
        return;
    const tr_point foot = tr_plot_point(plot, position, plot->value.range.from);
    if (plot->transposed)
        cairo_rectangle(cr, 0, floor(foot.y), plot->width, 1);
    else
        cairo_rectangle(cr, floor(foot.x), 0, 1, plot->height);
    tr_plot_set_colour(cr, plot->theme.ink, 0.5);
    cairo_fill(cr);

    const tr_series under = tr_series_slice(scene->series, position, position, 0);
    if (under.count == 0 || isnan(under.points->value))
        return;
    const tr_point dot = tr_plot_point(plot, position, under.points->value);
    cairo_arc(cr, dot.x, dot.y, 4, 0, 2 * G_PI);
    tr_plot_set_colour(cr, plot->theme.accent, 1);
    cairo_fill_preserve(cr);
    tr_plot_set_colour(cr, plot->theme.paper, 1);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);
    draw_readout(plot, tr_say_value(under.points->value).text, dot);
}
