#include "app/plots/figure.h"

#include "analysis/reading.h"
#include "app/base/cairo_text.h"
#include "app/plots/captions.h"
#include "app/plots/chart.h"
#include "sources/suffixes.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

/* Figures are laid out in CSS pixels, 96 to the inch. */
#define WIDTH 605.0
#define PLOT_HEIGHT 300.0
#define EDGE 10.0
#define RIGHT_MARGIN 26.0
#define BOTTOM_MARGIN 48.0
#define FONT_SIZE 12.0
#define POINTS (72 / 96.0)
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
    cairo_surface_t *scratch = cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL);
    const bool region = tr_plots_shape(plots) == TR_SHAPE_REGION;
    figure made = {.plots = plots, .axis = region ? axis : TR_AXIS_DEFAULT};
    tr_plot *plot = &made.plot;
    *plot = (tr_plot){
        .cr = cairo_create(scratch),
        .theme = {.ink = {0, 0, 0, 1},
                  .paper = {1, 1, 1, 1},
                  .font_family = "sans-serif",
                  .font_size = FONT_SIZE},
        .height = PLOT_HEIGHT,
        .position = {.range = positions_of(plots, axis),
                     .least_step = 1,
                     .step = tr_caption_step(plots, axis)},
        .value = {.range = tr_plots_values(plots, axis)},
        .on_paper = true,
    };
    plot->theme.accent = tr_plot_palette(&plot->theme, 3);
    made.origin.x = EDGE + 2 * FONT_SIZE + tr_plot_value_labels_width(plot);
    plot->width = WIDTH - made.origin.x - RIGHT_MARGIN;
    made.origin.y = 2 * EDGE + tr_chart_legend(plot, plots, axis, NAN);
    made.height = made.origin.y + PLOT_HEIGHT + BOTTOM_MARGIN;
    g_clear_pointer(&plot->cr, cairo_destroy);
    cairo_surface_destroy(scratch);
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
    const tr_plot_options *plotting = &tr_plots_side(self->plots, self->axis)->plotting;
    g_autofree char *position = tr_caption_position(self->plots, self->axis, true);
    g_autofree char *level = capitalised(position);
    g_autofree char *quantity = tr_caption_quantity(self->plots, self->axis);
    g_autofree char *treatment = tr_caption_treatment(plotting);
    const bool unitless = plotting->normalise || plotting->compare == TR_COMPARE_RATIO ||
                          plotting->quantity == TR_QUANTITY_NORMAL;
    const bool linear =
        tr_values_of(&tr_plots_side(self->plots, self->axis)->measured->arguments).linear;
    g_autofree char *upright = g_strconcat(quantity, treatment[0] ? ", " : "", treatment,
                                           unitless ? ""
                                           : linear ? _(" (linear light)")
                                                    : _(" (pixel value)"),
                                           NULL);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    tr_plot_draw_text(plot, level, (tr_point){plot->width / 2, PLOT_HEIGHT + BOTTOM_MARGIN - 6},
                      (tr_point){0.5, 1});
    cairo_translate(plot->cr, EDGE - self->origin.x, PLOT_HEIGHT / 2);
    cairo_rotate(plot->cr, -G_PI / 2);
    tr_plot_draw_text(plot, upright, (tr_point){0, 0}, (tr_point){0.5, 0});
}

static cairo_status_t draw(figure *self, cairo_surface_t *surface, double scale)
{
    tr_plot *plot = &self->plot;
    plot->cr = cairo_create(surface);
    tr_plot_set_colour(plot->cr, plot->theme.paper, 1);
    cairo_paint(plot->cr);
    cairo_scale(plot->cr, scale, scale);
    cairo_translate(plot->cr, self->origin.x, self->origin.y);
    tr_plot_draw_axes(plot);
    tr_chart_draw(plot, self->plots, self->axis);
    tr_chart_legend(plot, self->plots, self->axis, EDGE - self->origin.y);
    draw_titles(self);
    const cairo_status_t status = cairo_status(plot->cr);
    g_clear_pointer(&plot->cr, cairo_destroy);
    return status;
}

static cairo_status_t draw_page(figure *self, cairo_surface_t *surface)
{
    const cairo_status_t drawn = draw(self, surface, POINTS);
    cairo_surface_finish(surface);
    const cairo_status_t finished = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return drawn ? drawn : finished;
}

static cairo_status_t write_pdf(figure *self, tr_text *out)
{
    return draw_page(self, cairo_pdf_surface_create_for_stream(tr_cairo_append, out, WIDTH * POINTS,
                                                               self->height * POINTS));
}

/* Cairo would turn text into outlines, so it is gathered apart and put in at the end. */
static cairo_status_t write_svg(figure *self, tr_text *out)
{
    g_autoptr(GString) text = self->plot.svg_text = g_string_new("");
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        tr_cairo_append, out, WIDTH * POINTS, self->height * POINTS);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    const cairo_status_t status = draw_page(self, surface);
    const char *end = out->data ? g_strrstr(out->data, "</svg>") : NULL;
    if (status || !end)
        return status ? status : CAIRO_STATUS_NO_MEMORY;
    out->length = (size_t)(end - out->data);
    tr_text_append(out, text->str);
    tr_text_append(out, "</svg>\n");
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t write_png(figure *self, tr_text *out)
{
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)round(WIDTH * DOTS), (int)round(self->height * DOTS));
    cairo_status_t status = draw(self, surface, DOTS);
    if (!status)
        status = cairo_surface_write_to_png_stream(surface, tr_cairo_append, out);
    cairo_surface_destroy(surface);
    return status;
}

bool tr_figure_write(TrPlots *plots, tr_axis axis, const char *name, tr_text *out, tr_error *error)
{
    static const struct {
        const char *ending;
        cairo_status_t (*write)(figure *self, tr_text *out);
    } formats[] = {{"svg", write_svg}, {"pdf", write_pdf}, {"png", write_png}};
    if (!tr_plots_side(plots, axis)->plotted.result)
        return tr_fail(error, TR_ERROR_INPUT, "%s", _("nothing is plotted"));
    for (size_t i = 0; i < TR_COUNT(formats); i++) {
        if (!tr_has_suffix(name, formats[i].ending))
            continue;
        figure made = lay_out(plots, axis);
        const cairo_status_t status = formats[i].write(&made, out);
        return status ? tr_fail(error, TR_ERROR_MEMORY, "%s", cairo_status_to_string(status))
                      : tr_text_ok(out, error);
    }
    return tr_fail(error, TR_ERROR_USAGE, "%s", _("the name must end in .svg, .pdf or .png"));
}
