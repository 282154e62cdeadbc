#include "render/draw/result_chart.h"

#include <string.h>

#define HEADROOM 1.08
#define DOT_RADIUS 2.5

static bool is_shown(const tr_result *result, const tr_result_curve *curve, const char *region)
{
    return !region || !result->regions || curve->region == TR_ALL_REGIONS ||
           g_strcmp0(result->regions->items[curve->region].name, region) == 0;
}

static void fit_axes(tr_plot *plot, const tr_result *result, const char *region)
{
    tr_range positions = {INFINITY, -INFINITY, false};
    double top = 0, margin = 0;
    for (const tr_result_curve *curve = result->curves;
         curve < result->curves + result->curve_count; curve++)
        for (size_t i = 0; is_shown(result, curve, region) && i < curve->count; i++) {
            positions.from = fmin(positions.from, curve->points[i].x);
            positions.to = fmax(positions.to, curve->points[i].x);
            top = fmax(top, curve->points[i].y);
            margin = curve->kind == TR_CURVE_DOTS ? 0.04 : margin;
        }
    margin *= positions.to - positions.from;
    plot->position.range = positions.from < positions.to
                               ? (tr_range){positions.from - margin, positions.to + margin, false}
                               : (tr_range){0, 1, false};
    plot->value.range = (tr_range){.to = top > 0 ? HEADROOM * top : 1};
}

/* Every second curve's dots are hollow, so that colour is not all that tells them apart. */
static void draw_curve(const tr_plot *plot, const tr_result_curve *curve, uint32_t index)
{
    cairo_t *cr = plot->cr;
    tr_plot_set_stroke(plot, (tr_curve_style){.colour = tr_plot_palette(&plot->theme, index)});
    cairo_new_path(cr);
    for (size_t i = 0; i < curve->count; i++) {
        const tr_point at = tr_plot_point(plot, curve->points[i].x, curve->points[i].y);
        if (curve->kind == TR_CURVE_DOTS) {
            cairo_new_sub_path(cr);
            cairo_arc(cr, at.x, at.y, DOT_RADIUS, 0, 2 * G_PI);
        } else {
            cairo_line_to(cr, at.x, at.y);
        }
    }
    if (curve->kind == TR_CURVE_DOTS && index % 2 == 0)
        cairo_fill_preserve(cr);
    cairo_stroke(cr);
}

void tr_draw_result_chart(cairo_t *cr, const tr_plot_theme *theme, tr_point size, const char *title,
                          const tr_result *result, const char *region)
{
    tr_plot plot = {.cr = cr, .theme = *theme, .labels_at_right = true};
    fit_axes(&plot, result, region);
    const double line = tr_plot_text_size(&plot, "0").y;
    plot.height = round(size.y - 2 * line - 12);
    plot.width = round(size.x - tr_plot_value_labels_width(&plot) - 6);
    cairo_save(cr);
    cairo_translate(cr, 5, round(line + 4));
    tr_plot_draw_axes(&plot);
    tr_plot_set_colour(cr, theme->ink, 1);
    tr_plot_draw_text(&plot, title, (tr_point){0, -4}, (tr_point){0, 1});
    tr_point label = {6, 4};
    uint32_t count = 0;
    for (const tr_result_curve *curve = result->curves;
         curve < result->curves + result->curve_count; curve++) {
        if (!is_shown(result, curve, region))
            continue;
        count += curve->kind != TR_CURVE_FIT;
        draw_curve(&plot, curve, count - 1);
        if (curve->kind == TR_CURVE_FIT || !curve->name || label.y + line > plot.height)
            continue;
        g_autofree char *name = g_strconcat(count % 2 ? "● " : "○ ", curve->name, NULL);
        tr_plot_draw_text(&plot, name, label, (tr_point){0, 0});
        label.y += line;
    }
    cairo_restore(cr);
}
