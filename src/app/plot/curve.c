#include "app/plot/plot.h"

#define LINE_WIDTH 1.5
#define TINT 0.12
/* Beyond this many points to a pixel an antialiased line is slow, and shows nothing more. */
#define DENSE 1.5
#define ALWAYS_AFFORDABLE 1024
/* With this many pixels to a point, each gets a dot. */
#define SPARSE 10.0
/* Cairo's coordinates are fixed-point, and wrap not far beyond this. */
#define FAR 1e6

static tr_point placed(const tr_plot *plot, double position, double value)
{
    const tr_point point = tr_plot_point(plot, position, value);
    return (tr_point){tr_clamp(point.x, -FAR, FAR), tr_clamp(point.y, -FAR, FAR)};
}

static bool is_drawable(const tr_plot *plot, double value)
{
    return isfinite(tr_range_fraction(plot->value.range, value));
}

static void line_to(const tr_plot *plot, double position, double value)
{
    const tr_point point = placed(plot, position, value);
    cairo_line_to(plot->cr, point.x, point.y);
}

static void trace(const tr_plot *plot, const tr_series *run)
{
    for (size_t i = 0; i < run->count; i++)
        line_to(plot, run->points[i].position, run->points[i].value);
}

/* A stretch of points with no gap in it. */
static void draw_run(const tr_plot *plot, const tr_series *run, tr_curve_style style, bool dots)
{
    cairo_t *cr = plot->cr;
    if (style.filled) {
        trace(plot, run);
        line_to(plot, run->points[run->count - 1].position, plot->value.range.from);
        line_to(plot, run->points[0].position, plot->value.range.from);
        tr_plot_set_colour(cr, style.colour, TINT);
        cairo_fill(cr);
    }
    tr_plot_set_colour(cr, style.colour, 1);
    trace(plot, run);
    cairo_stroke(cr);
    for (size_t i = 0; i < run->count && (dots || run->count == 1); i++) {
        const tr_point point = placed(plot, run->points[i].position, run->points[i].value);
        cairo_arc(cr, point.x, point.y, dots ? 2.5 : 1.5, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

static void draw_line(const tr_plot *plot, const tr_series *series, tr_curve_style style, bool dots)
{
    cairo_set_line_width(plot->cr, LINE_WIDTH);
    cairo_set_line_join(plot->cr, CAIRO_LINE_JOIN_BEVEL);
    size_t start = 0;
    for (size_t i = 0; i <= series->count; i++) {
        if (i < series->count && is_drawable(plot, series->points[i].value))
            continue;
        if (i > start)
            draw_run(plot, &(tr_series){i - start, series->points + start}, style, dots);
        start = i + 1;
    }
}

static void add_bar(const tr_plot *plot, size_t column, tr_extent extent, double thickness)
{
    const tr_point low = placed(plot, plot->position.range.from, extent.low);
    const tr_point high = placed(plot, plot->position.range.from, extent.high);
    if (!isfinite(low.x + low.y + high.x + high.y))
        return;
    if (plot->transposed)
        cairo_rectangle(plot->cr, low.x - thickness / 2, (double)column, high.x - low.x + thickness,
                        1);
    else
        cairo_rectangle(plot->cr, (double)column, high.y - thickness / 2, 1,
                        low.y - high.y + thickness);
}

static void draw_envelope(const tr_plot *plot, const tr_series *series, tr_curve_style style,
                          size_t count)
{
    g_autofree tr_extent *columns = g_new(tr_extent, count);
    tr_series_decimate(series, plot->position.range, columns, count);
    for (size_t i = 0; i < count && style.filled; i++)
        add_bar(plot, i, (tr_extent){plot->value.range.from, columns[i].low}, 0);
    tr_plot_set_colour(plot->cr, style.colour, TINT);
    cairo_fill(plot->cr);
    for (size_t i = 0; i < count; i++)
        add_bar(plot, i, columns[i], LINE_WIDTH);
    tr_plot_set_colour(plot->cr, style.colour, 1);
    cairo_fill(plot->cr);
}

void tr_plot_draw_series(const tr_plot *plot, const tr_series *series, tr_curve_style style)
{
    const tr_range range = plot->position.range;
    const tr_series visible = tr_series_slice(series, range.from, range.to, 1);
    if (visible.count == 0)
        return;
    const double length = plot->transposed ? plot->height : plot->width;
    const double covered = tr_range_fraction(range, visible.points[visible.count - 1].position) -
                           tr_range_fraction(range, visible.points[0].position);
    const double spacing =
        visible.count > 1 ? covered * length / (double)(visible.count - 1) : length;
    tr_plot_clip(plot);
    if (spacing < 1 / DENSE && visible.count > ALWAYS_AFFORDABLE)
        draw_envelope(plot, &visible, style, (size_t)length);
    else
        draw_line(plot, &visible, style, spacing >= SPARSE);
    cairo_restore(plot->cr);
}
