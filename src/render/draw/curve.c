#include "render/draw/bars.h"

#define LINE_WIDTH 1.5
#define TINT 0.12
/* Beyond this many points to a pixel an antialiased line is slow, and shows nothing more. */
#define DENSE 1.5
#define ALWAYS_AFFORDABLE 1024
/* On paper, the line is kept for this many points, and an envelope is this much finer. */
#define AFFORDABLE_ON_PAPER 8192
#define PAPER_FINENESS 4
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

void tr_plot_set_stroke(const tr_plot *plot, tr_curve_style style)
{
    const double dashes[] = {style.dash == 1 ? 5 : 1.5 * (style.dash - 1), 2.5};
    cairo_set_dash(plot->cr, dashes, style.dash ? 2 : 0, 0);
    cairo_set_line_width(plot->cr, LINE_WIDTH);
    cairo_set_line_join(plot->cr, CAIRO_LINE_JOIN_BEVEL);
    tr_plot_set_colour(plot->cr, style.colour, 1);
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
    tr_plot_set_stroke(plot, style);
    size_t start = 0;
    for (size_t i = 0; i <= series->count; i++) {
        if (i < series->count && is_drawable(plot, series->points[i].value))
            continue;
        if (i > start)
            draw_run(plot, &(tr_series){i - start, series->points + start}, style, dots);
        start = i + 1;
    }
}

/* A logarithmic axis cannot show 0 or less, so what reaches that far runs to its end. */
static double floored(const tr_plot *plot, double value)
{
    return plot->value.range.logarithmic && value <= 0 ? plot->value.range.from : value;
}

static size_t column_count(const tr_plot *plot)
{
    return (size_t)tr_plot_length(plot) * (plot->on_paper ? PAPER_FINENESS : 1);
}

/* From values to where they are drawn. */
static tr_extent bar_for(const tr_plot *plot, tr_extent values, double thickness)
{
    if (!is_drawable(plot, values.high) || isnan(values.low))
        return (tr_extent){NAN, NAN};
    const tr_point low = placed(plot, plot->position.range.from, floored(plot, values.low));
    const tr_point high = placed(plot, plot->position.range.from, values.high);
    return plot->transposed ? (tr_extent){low.x - thickness / 2, high.x + thickness / 2}
                            : (tr_extent){high.y - thickness / 2, low.y + thickness / 2};
}

static tr_extent *decimated(const tr_plot *plot, const tr_series *series)
{
    tr_extent *columns = g_new(tr_extent, column_count(plot));
    tr_series_decimate(series, plot->position.range, columns, column_count(plot));
    return columns;
}

static void draw_envelope(const tr_plot *plot, const tr_series *series, tr_curve_style style)
{
    const size_t count = column_count(plot);
    g_autofree tr_extent *columns = decimated(plot, series);
    tr_extent *bars = g_new(tr_extent, count);
    if (style.filled) {
        for (size_t i = 0; i < count; i++)
            bars[i] = bar_for(plot, (tr_extent){plot->value.range.from, columns[i].low}, 0);
        tr_plot_set_colour(plot->cr, style.colour, TINT);
        tr_plot_fill_bars(plot, bars, count);
    }
    for (size_t i = 0; i < count; i++)
        bars[i] = bar_for(plot, columns[i], LINE_WIDTH);
    tr_plot_set_colour(plot->cr, style.colour, 1);
    tr_plot_fill_bars(plot, bars, count);
    g_free(bars);
}

static tr_series visible_part(const tr_plot *plot, const tr_series *series)
{
    return tr_series_slice(series, plot->position.range.from, plot->position.range.to, 1);
}

/* Pixels from one point to the next. */
static double spacing_of(const tr_plot *plot, const tr_series *series)
{
    if (series->count < 2)
        return tr_plot_length(plot);
    const tr_range range = plot->position.range;
    const double covered = tr_range_fraction(range, series->points[series->count - 1].position) -
                           tr_range_fraction(range, series->points[0].position);
    return covered * tr_plot_length(plot) / (double)(series->count - 1);
}

static bool is_dense(const tr_plot *plot, const tr_series *series)
{
    return spacing_of(plot, series) < 1 / DENSE &&
           series->count > (plot->on_paper ? AFFORDABLE_ON_PAPER : ALWAYS_AFFORDABLE);
}

void tr_plot_draw_series(const tr_plot *plot, const tr_series *series, tr_curve_style style)
{
    const tr_series visible = visible_part(plot, series);
    tr_plot_clip(plot);
    if (is_dense(plot, &visible))
        draw_envelope(plot, &visible, style);
    else
        draw_line(plot, &visible, style, !style.bare && spacing_of(plot, &visible) >= SPARSE);
    cairo_restore(plot->cr);
}

/* An outline for each stretch that has both edges. */
static void outline_band(const tr_plot *plot, const tr_series *low, const tr_series *high)
{
    size_t start = 0;
    for (size_t i = 0; i <= high->count; i++) {
        if (i < high->count && is_drawable(plot, high->points[i].value) &&
            is_drawable(plot, floored(plot, low->points[i].value)))
            continue;
        cairo_new_sub_path(plot->cr);
        trace(plot, &(tr_series){i - start, high->points + start});
        for (size_t back = i; back-- > start;)
            line_to(plot, low->points[back].position, floored(plot, low->points[back].value));
        start = i + 1;
    }
}

void tr_plot_draw_band(const tr_plot *plot, const tr_series *low, const tr_series *high,
                       tr_colour colour, double opacity)
{
    const tr_series under = visible_part(plot, low), over = visible_part(plot, high);
    if (over.count == 0)
        return;
    tr_plot_clip(plot);
    tr_plot_set_colour(plot->cr, colour, opacity);
    if (is_dense(plot, &over)) {
        g_autofree tr_extent *lows = decimated(plot, &under);
        g_autofree tr_extent *bars = decimated(plot, &over);
        for (size_t i = 0; i < column_count(plot); i++)
            bars[i] = bar_for(plot, (tr_extent){lows[i].low, bars[i].high}, 0);
        tr_plot_fill_bars(plot, bars, column_count(plot));
    } else {
        outline_band(plot, &under, &over);
        cairo_fill(plot->cr);
    }
    cairo_restore(plot->cr);
}
