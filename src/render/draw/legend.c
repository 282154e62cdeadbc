#include "render/draw/legend.h"

tr_legend tr_legend_begin(const tr_plot *plot, double top)
{
    return (tr_legend){plot, top, round(1.35 * plot->theme.font_size), {0, 0}};
}

static void draw_key(const tr_plot *plot, tr_point at, double length, tr_curve_style style,
                     double tint)
{
    cairo_t *cr = plot->cr;
    if (tint > 0) {
        const double height = 0.8 * plot->theme.font_size;
        tr_plot_set_colour(cr, style.colour, tint);
        cairo_rectangle(cr, at.x, at.y - height / 2, length, height);
        cairo_fill(cr);
        return;
    }
    cairo_save(cr);
    tr_plot_set_stroke(plot, style);
    cairo_move_to(cr, at.x, at.y);
    cairo_rel_line_to(cr, length, 0);
    cairo_stroke(cr);
    cairo_restore(cr);
}

void tr_legend_add(tr_legend *all, const char *label, tr_curve_style style, double tint)
{
    const tr_plot *plot = all->plot;
    const double em = plot->theme.font_size, indent = plot->on_paper ? 0 : em / 2;
    const double key = 1.8 * em, lead = key + em / 2;
    g_autofree char *text = tr_plot_shorten(plot, label, plot->width - lead - 2 * indent);
    const double width = lead + tr_plot_text_size(plot, text).x;
    if (all->pen.x > 0 && all->pen.x + width > plot->width - 2 * indent)
        all->pen = (tr_point){0, all->pen.y + all->row_height};
    const tr_point at = {indent + all->pen.x, all->top + all->pen.y + all->row_height / 2};
    all->pen.x += width + 1.2 * em;
    if (isnan(all->top))
        return;
    tr_plot_set_colour(plot->cr, plot->theme.paper, 0.8);
    cairo_rectangle(plot->cr, at.x - 2, at.y - all->row_height / 2, width + 4, all->row_height);
    cairo_fill(plot->cr);
    draw_key(plot, at, key, style, tint);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    tr_plot_draw_text(plot, text, (tr_point){at.x + lead, at.y}, (tr_point){0, 0.5});
}
