#include "render/report/curves.h"

#include "render/draw/legend.h"
#include "render/report/blocks.h"

#define PLOT_HEIGHT 210.0
#define RIGHT_MARGIN 22.0
#define BOTTOM_MARGIN 44.0
#define GAP 8.0
#define FONT_SIZE 11.0

void tr_report_curves_add(tr_report_curves *curves, const char *label, tr_series_point point)
{
    uint32_t index = 0;
    while (index < curves->count && !g_str_equal(curves->labels[index], label))
        index++;
    curves->is_partial |= index == TR_MAX_REPORT_CURVES;
    if (index == TR_MAX_REPORT_CURVES || !isfinite(point.position))
        return;
    if (index == curves->count) {
        curves->labels[curves->count] = g_strdup(label);
        curves->points[curves->count++] = g_array_new(FALSE, FALSE, sizeof point);
    }
    g_array_append_val(curves->points[index], point);
}

static tr_series series_of(const tr_report_curves *curves, uint32_t index)
{
    return (tr_series){curves->points[index]->len, (void *)curves->points[index]->data};
}

/* The palette's red is left to the limits, and dashes tell curves apart in black and white. */
static tr_curve_style style_of(const tr_plot *plot, uint32_t index)
{
    static const uint32_t colours[TR_MAX_REPORT_CURVES] = {3, 1, 0, 2, 5, 6, 7, 8};
    return (tr_curve_style){.colour = tr_plot_palette(&plot->theme, colours[index]),
                            .dash = index ? index + 1 : 0};
}

static tr_curve_style limit_style(const tr_plot *plot)
{
    return (tr_curve_style){.colour = tr_plot_palette(&plot->theme, 4), .bare = true, .dash = 1};
}

static double draw_legend(const tr_plot *plot, const tr_report_curves *curves, double top)
{
    tr_legend legend = tr_legend_begin(plot, top);
    for (uint32_t i = 0; i < curves->count; i++)
        if (curves->labels[i][0])
            tr_legend_add(&legend, curves->labels[i], style_of(plot, i), 0);
    if (curves->limit_count > 0)
        tr_legend_add(&legend, "limit", limit_style(plot), 0);
    return legend.pen.x > 0 ? legend.pen.y + legend.row_height : 0;
}

static tr_plot plot_on(const tr_plot *paper, const tr_report_curves *curves)
{
    tr_extent values = {NAN, NAN}, positions = {NAN, NAN};
    for (uint32_t i = 0; i < curves->count; i++) {
        const tr_series series = series_of(curves, i);
        tr_series_stretch(&series, false, &values);
        positions.low = fmin(positions.low, series.points[0].position);
        positions.high = fmax(positions.high, series.points[series.count - 1].position);
    }
    for (uint32_t i = 0; i < curves->limit_count; i++)
        values =
            (tr_extent){fmin(values.low, curves->limits[i]), fmax(values.high, curves->limits[i])};
    tr_plot plot = *paper;
    plot.theme.font_size = FONT_SIZE;
    plot.height = PLOT_HEIGHT;
    plot.value.range = tr_range_around(values, false);
    if (curves->starts_at_zero && plot.value.range.to > 0)
        plot.value.range.from = 0;
    plot.position.range = positions.low < positions.high
                              ? (tr_range){positions.low, positions.high, false}
                              : tr_range_around(positions, false);
    plot.position.least_step = curves->whole_positions;
    plot.width = TR_REPORT_WIDTH - RIGHT_MARGIN - 2 * FONT_SIZE - tr_plot_value_labels_width(&plot);
    return plot;
}

static void draw(const tr_plot *paper, const void *context)
{
    const tr_report_curves *curves = context;
    const tr_plot plot = plot_on(paper, curves);
    const double left = TR_REPORT_WIDTH - RIGHT_MARGIN - plot.width;
    const double top = paper->height - PLOT_HEIGHT - BOTTOM_MARGIN;
    cairo_translate(plot.cr, left, top);
    tr_plot_draw_axes(&plot);
    for (uint32_t i = 0; i < curves->limit_count; i++) {
        tr_series_point ends[] = {{plot.position.range.from, curves->limits[i]},
                                  {plot.position.range.to, curves->limits[i]}};
        tr_plot_draw_series(&plot, &(tr_series){TR_COUNT(ends), ends}, limit_style(&plot));
    }
    for (uint32_t i = curves->count; i-- > 0;) {
        const tr_series series = series_of(curves, i);
        tr_plot_draw_series(&plot, &series, style_of(&plot, i));
    }
    draw_legend(&plot, curves, -top);
    tr_plot_set_colour(plot.cr, plot.theme.ink, 1);
    tr_plot_draw_text(&plot, curves->position_title,
                      (tr_point){plot.width / 2, PLOT_HEIGHT + BOTTOM_MARGIN - 4},
                      (tr_point){0.5, 1});
    cairo_translate(plot.cr, -left, PLOT_HEIGHT / 2);
    cairo_rotate(plot.cr, -G_PI / 2);
    tr_plot_draw_text(&plot, curves->value_title, (tr_point){0, 0}, (tr_point){0.5, 0});
}

tr_page tr_report_curves_page(const tr_report_curves *curves)
{
    const tr_plot paper = tr_scratch_paper(), plot = plot_on(&paper, curves);
    const double height = draw_legend(&plot, curves, NAN) + GAP + PLOT_HEIGHT + BOTTOM_MARGIN;
    cairo_destroy(paper.cr);
    return (tr_page){TR_REPORT_WIDTH, height, 1, draw, curves};
}

void tr_report_curves_clear(tr_report_curves *curves)
{
    g_free(curves->position_title);
    g_free(curves->value_title);
    for (uint32_t i = 0; i < curves->count; i++) {
        g_free(curves->labels[i]);
        g_array_unref(curves->points[i]);
    }
    *curves = (tr_report_curves){0};
}
