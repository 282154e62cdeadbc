#include "app/plot/plot.h"

#include "view/ticks.h"

#define TICK_LENGTH 4.0
#define LABEL_GAP 6.0

tr_point tr_plot_point(const tr_plot *plot, double position, double value)
{
    const double along = tr_range_fraction(plot->position.range, position);
    const double across = tr_range_fraction(plot->value.range, value);
    return plot->transposed ? (tr_point){across * plot->width, along * plot->height}
                            : (tr_point){along * plot->width, (1 - across) * plot->height};
}

static PangoLayout *lay_out(const tr_plot *plot, const char *text, tr_point *size)
{
    g_autoptr(PangoFontDescription) font = pango_font_description_new();
    pango_font_description_set_family(font, plot->theme.font_family);
    pango_font_description_set_absolute_size(font, plot->theme.font_size * PANGO_SCALE);
    PangoLayout *layout = pango_cairo_create_layout(plot->cr);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, text, -1);
    int width;
    int height;
    pango_layout_get_pixel_size(layout, &width, &height);
    *size = (tr_point){width, height};
    return layout;
}

tr_point tr_plot_text_size(const tr_plot *plot, const char *text)
{
    tr_point size;
    g_object_unref(lay_out(plot, text, &size));
    return size;
}

void tr_plot_draw_text(const tr_plot *plot, const char *text, tr_point at, tr_point align)
{
    tr_point size;
    g_autoptr(PangoLayout) layout = lay_out(plot, text, &size);
    cairo_move_to(plot->cr, round(at.x - align.x * size.x), round(at.y - align.y * size.y));
    pango_cairo_show_layout(plot->cr, layout);
    cairo_new_path(plot->cr);
}

static void fill(const tr_plot *plot, double opacity, double x, double y, double width,
                 double height)
{
    tr_plot_set_colour(plot->cr, plot->theme.ink, opacity);
    cairo_rectangle(plot->cr, x, y, width, height);
    cairo_fill(plot->cr);
}

/* About `spacing` apart, but closer if that is the only way to show a scale. */
static tr_ticks ticks_along(const tr_plot_axis *axis, double length, double spacing)
{
    tr_ticks ticks = tr_ticks_for(axis->range, length / spacing, axis->least_step);
    for (int intervals = 3; ticks.count < 2 && intervals <= 5; intervals++)
        ticks = tr_ticks_for(axis->range, intervals, axis->least_step);
    return ticks;
}

static void draw_level_axis(const tr_plot *plot, const tr_plot_axis *axis)
{
    const double spacing = plot->theme.font_size * (plot->transposed ? 3.5 : 6);
    const tr_ticks ticks = ticks_along(axis, plot->width, spacing);
    double free_from = -INFINITY;
    for (uint32_t i = 0; i < ticks.count; i++) {
        const double at = tr_range_fraction(axis->range, ticks.ticks[i].value) * plot->width;
        const double x = fmin(floor(at), plot->width - 1);
        const double half_label = tr_plot_text_size(plot, ticks.ticks[i].label).x / 2;
        fill(plot, 0.08, x, 0, 1, plot->height);
        if (x - half_label < free_from)
            continue;
        free_from = x + half_label + LABEL_GAP;
        fill(plot, 0.4, x, plot->height, 1, TICK_LENGTH);
        tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
        tr_plot_draw_text(plot, ticks.ticks[i].label, (tr_point){x + 0.5, plot->height + LABEL_GAP},
                          (tr_point){0.5, 0});
    }
}

static void draw_upright_axis(const tr_plot *plot, const tr_plot_axis *axis)
{
    const double spacing = plot->theme.font_size * (plot->transposed ? 4 : 2);
    const tr_ticks ticks = ticks_along(axis, plot->height, spacing);
    const bool right = plot->labels_at_right;
    for (uint32_t i = 0; i < ticks.count; i++) {
        const double fraction = tr_range_fraction(axis->range, ticks.ticks[i].value);
        const double at = (plot->transposed ? fraction : 1 - fraction) * plot->height;
        const double y = fmin(floor(at), plot->height - 1);
        fill(plot, 0.08, 0, y, plot->width, 1);
        fill(plot, 0.4, right ? plot->width : -TICK_LENGTH, y, TICK_LENGTH, 1);
        tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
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
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.18);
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
