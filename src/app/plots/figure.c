#include "app/plots/figure.h"

#include "analysis/reading.h"
#include "app/base/wording.h"
#include "app/plots/captions.h"
#include "app/plots/chart.h"
#include "render/draw/page.h"

#include <glib/gi18n.h>

#define WIDTH 605.0
#define PLOT_HEIGHT 300.0
#define EDGE 10.0
#define RIGHT_MARGIN 26.0
#define BOTTOM_MARGIN 48.0
#define DOTS (300 / 96.0)

typedef struct {
    TrPlots *plots;
    tr_axis axis;
    tr_plot plot;
    tr_point origin;
    double height;
} figure;

/* Of what is on screen, only the part that has points. */
static tr_range positions_of(TrPlots *plots, tr_axis axis)
{
    const tr_range shown = tr_plots_positions(plots, axis);
    const tr_extent ends = tr_plotted_positions(&tr_plots_side(plots, axis)->plotted);
    const tr_range both = {.from = fmax(shown.from, ends.low), .to = fmin(shown.to, ends.high)};
    return both.from < both.to ? both : shown;
}

static figure lay_out(TrPlots *plots, tr_axis axis)
{
    const bool region = tr_plots_shape(plots) == TR_SHAPE_REGION;
    figure made = {.plots = plots, .axis = region ? axis : TR_AXIS_DEFAULT};
    tr_plot *plot = &made.plot;
    *plot = tr_scratch_paper();
    plot->height = PLOT_HEIGHT;
    plot->position = (tr_plot_axis){
        .range = positions_of(plots, axis), .least_step = 1, .line = tr_caption_line(plots, axis)};
    plot->value.range = tr_plots_values(plots, axis);
    made.origin.x = EDGE + 2 * plot->theme.font_size + tr_plot_value_labels_width(plot);
    plot->width = WIDTH - made.origin.x - RIGHT_MARGIN;
    made.origin.y = 2 * EDGE + tr_chart_legend(plot, plots, axis, NAN);
    made.height = made.origin.y + PLOT_HEIGHT + BOTTOM_MARGIN;
    g_clear_pointer(&plot->cr, cairo_destroy);
    return made;
}

static char *capitalised(const char *text)
{
    /* A lone letter is a variable, and keeps its case. */
    g_autofree char *first = g_utf8_substring(text, 0, 1);
    const char *rest = text + strlen(first);
    g_autofree char *upper = *rest == ' ' ? g_strdup(first) : g_utf8_strup(first, -1);
    return g_strconcat(upper, rest, NULL);
}

static void draw_titles(const figure *self)
{
    const tr_plot *plot = &self->plot;
    const tr_plot_side *side = tr_plots_side(self->plots, self->axis);
    g_autofree char *position = tr_caption_position(self->plots, self->axis, true);
    g_autofree char *level = capitalised(position);
    g_autofree char *quantity = tr_caption_quantity(self->plots, self->axis);
    g_autofree char *treatment = tr_caption_treatment(&side->plotting);
    const char *unit = tr_caption_unit(side);
    if (unit && !unit[0])
        unit =
            tr_values_of(&side->measured->arguments).linear ? _("linear light") : _("pixel value");
    g_autofree char *upright = g_strconcat(quantity, treatment[0] ? ", " : "", treatment,
                                           unit ? tr_say(" (%s)", unit).text : "", NULL);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    tr_plot_draw_text(plot, level, (tr_point){plot->width / 2, PLOT_HEIGHT + BOTTOM_MARGIN - 6},
                      (tr_point){0.5, 1});
    cairo_translate(plot->cr, EDGE - self->origin.x, PLOT_HEIGHT / 2);
    cairo_rotate(plot->cr, -G_PI / 2);
    tr_plot_draw_text(plot, upright, (tr_point){0, 0}, (tr_point){0.5, 0});
}

static void draw(const tr_plot *paper, const void *context)
{
    figure self = *(const figure *)context;
    tr_plot *plot = &self.plot;
    plot->cr = paper->cr;
    plot->svg_text = paper->svg_text;
    cairo_translate(plot->cr, self.origin.x, self.origin.y);
    tr_plot_draw_axes(plot);
    tr_chart_draw(plot, self.plots, self.axis);
    tr_chart_legend(plot, self.plots, self.axis, EDGE - self.origin.y);
    draw_titles(&self);
}

bool tr_figure_write(TrPlots *plots, tr_axis axis, const char *name, tr_text *out, tr_error *error)
{
    if (!tr_plots_side(plots, axis)->plotted.result)
        return tr_fail(error, TR_ERROR_INPUT, "%s", _("nothing is plotted"));
    const figure made = lay_out(plots, axis);
    return tr_page_write(&(tr_page){WIDTH, made.height, DOTS, draw, &made}, name, out, error);
}
