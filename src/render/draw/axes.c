#include "render/draw/plot.h"

#include "render/ticks.h"

#define TICK_LENGTH 4.0
#define LABEL_GAP 6.0

tr_point tr_plot_point(const tr_plot *plot, double position, double value)
{
    const double along = tr_range_fraction(plot->position.range, position);
    const double across = tr_range_fraction(plot->value.range, value);
    return plot->transposed ? (tr_point){across * plot->width, along * plot->height}
                            : (tr_point){along * plot->width, (1 - across) * plot->height};
}

static void fill(const tr_plot *plot, double opacity, double x, double y, double width,
                 double height)
{
    tr_plot_set_colour(plot->cr, plot->theme.ink, opacity);
    cairo_rectangle(plot->cr, x, y, width, height);
    cairo_fill(plot->cr);
}

/* About `spacing` apart, but closer if that is the only way to show a scale. */
static tr_ticks ticks_within(tr_range range, double wanted, double least_step)
{
    tr_ticks ticks = tr_ticks_for(range, wanted, least_step);
    for (int intervals = 3; ticks.count < 2 && intervals <= 5; intervals++)
        ticks = tr_ticks_for(range, intervals, least_step);
    return ticks;
}

static tr_ticks ticks_along(const tr_plot_axis *axis, double length, double spacing)
{
    const double origin = axis->line.origin, step = axis->line.step != 0 ? axis->line.step : 1;
    const double from = origin + axis->range.from * step, to = origin + axis->range.to * step;
    tr_range range = {fmin(from, to), fmax(from, to), axis->range.logarithmic};
    tr_ticks ticks = ticks_within(range, length / spacing, axis->least_step * fabs(step));
    /* A logarithmic axis with few powers of ten is marked between them too. */
    if (range.logarithmic && ticks.count < 3 && range.to < 1000 * range.from)
        ticks = tr_ticks_within_decades(range);
    if (range.logarithmic && ticks.count < 3 && range.to < 10 * range.from) {
        range.logarithmic = false;
        ticks = ticks_within(range, length / spacing / 2, 0);
    }
    /* They are drawn in the order of the positions, along which the labels may fall. */
    tr_ticks kept = {0};
    for (uint32_t i = 0; i < ticks.count; i++) {
        tr_tick tick = ticks.ticks[step < 0 ? ticks.count - 1 - i : i];
        tick.value = (tick.value - origin) / step;
        if (isfinite(tr_range_fraction(axis->range, tick.value)))
            kept.ticks[kept.count++] = tick;
    }
    return kept;
}

/* The near edge of a line one unit wide: on a whole pixel on the screen, and exact on paper. */
static double line_at(const tr_plot *plot, double at, double length)
{
    return plot->on_paper ? at - 0.5 : fmin(floor(at), length - 1);
}

static double label_opacity(const tr_plot *plot)
{
    return plot->on_paper ? 1 : 0.75;
}

static double tick_opacity(const tr_plot *plot)
{
    return plot->on_paper ? 1 : 0.4;
}

static tr_ticks upright_ticks(const tr_plot *plot, const tr_plot_axis *axis)
{
    const double spacing = plot->theme.font_size * (plot->transposed ? 4 : plot->on_paper ? 3 : 2);
    return ticks_along(axis, plot->height, spacing);
}

double tr_plot_value_labels_width(const tr_plot *plot)
{
    const tr_ticks ticks = upright_ticks(plot, &plot->value);
    double widest = 0;
    for (uint32_t i = 0; i < ticks.count; i++)
        widest = fmax(widest, tr_plot_text_size(plot, ticks.ticks[i].label).x);
    return widest + LABEL_GAP + 1;
}

static void draw_level_axis(const tr_plot *plot, const tr_plot_axis *axis)
{
    const double spacing = plot->theme.font_size * (plot->transposed ? 3.5 : 6);
    const tr_ticks ticks = ticks_along(axis, plot->width, spacing);
    double free_from = -INFINITY;
    for (uint32_t i = 0; i < ticks.count; i++) {
        const double at = tr_range_fraction(axis->range, ticks.ticks[i].value) * plot->width;
        const double x = line_at(plot, at, plot->width);
        const double half_label = tr_plot_text_size(plot, ticks.ticks[i].label).x / 2;
        fill(plot, 0.08, x, 0, 1, plot->height);
        if (x - half_label < free_from)
            continue;
        free_from = x + half_label + LABEL_GAP;
        fill(plot, tick_opacity(plot), x, plot->height, 1, TICK_LENGTH);
        tr_plot_set_colour(plot->cr, plot->theme.ink, label_opacity(plot));
        tr_plot_draw_text(plot, ticks.ticks[i].label, (tr_point){x + 0.5, plot->height + LABEL_GAP},
                          (tr_point){0.5, 0});
    }
}

static void draw_upright_axis(const tr_plot *plot, const tr_plot_axis *axis)
{
    const tr_ticks ticks = upright_ticks(plot, axis);
    double last_label = INFINITY;
    const bool right = plot->labels_at_right;
    for (uint32_t i = 0; i < ticks.count; i++) {
        const double fraction = tr_range_fraction(axis->range, ticks.ticks[i].value);
        const double at = (plot->transposed ? fraction : 1 - fraction) * plot->height;
        const double y = line_at(plot, at, plot->height);
        fill(plot, 0.08, 0, y, plot->width, 1);
        if (fabs(y - last_label) < plot->theme.font_size)
            continue;
        last_label = y;
        fill(plot, tick_opacity(plot), right ? plot->width : -TICK_LENGTH, y, TICK_LENGTH, 1);
        tr_plot_set_colour(plot->cr, plot->theme.ink, label_opacity(plot));
        tr_plot_draw_text(plot, ticks.ticks[i].label,
                          (tr_point){right ? plot->width + LABEL_GAP + 1 : -LABEL_GAP - 1, y},
                          (tr_point){right ? 0 : 1, 0.5});
    }
}

void tr_plot_draw_axes(const tr_plot *plot)
{
    const tr_plot_axis *level = plot->transposed ? &plot->value : &plot->position;
    const tr_plot_axis *upright = plot->transposed ? &plot->position : &plot->value;
    tr_plot_set_colour(plot->cr, plot->theme.paper, 1);
    cairo_rectangle(plot->cr, 0, 0, plot->width, plot->height);
    cairo_fill(plot->cr);
    tr_plot_set_colour(plot->cr, plot->theme.ink, plot->on_paper ? 1 : 0.18);
    cairo_set_line_width(plot->cr, 1);
    cairo_rectangle(plot->cr, -0.5, -0.5, plot->width + 1, plot->height + 1);
    cairo_stroke(plot->cr);
    if (!level->unlabelled)
        draw_level_axis(plot, level);
    if (!upright->unlabelled)
        draw_upright_axis(plot, upright);
}

void tr_plot_clip(const tr_plot *plot)
{
    cairo_save(plot->cr);
    cairo_rectangle(plot->cr, 0, 0, plot->width, plot->height);
    cairo_clip(plot->cr);
}
