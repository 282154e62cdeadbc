/* The spectrum, by period, with the strongest periods named on it and listed below it. */
#include "app/sidebar/card.h"

#include "app/models/curves.h"
#include "app/plots/theme.h"

#define MOST_NAMED 3
#define HEADROOM 1.25

/* Periods rise along the axis, so the rows go in backwards. Long periods lie far apart on it, and
 * get points between them, so that every column of the chart has one. The caller frees the points.
 */
static tr_series series_of(const tr_result *spectrum, int columns)
{
    const tr_table *table = &spectrum->table;
    const size_t rows = tr_table_row_count(table);
    const int32_t amplitudes = tr_table_find(table, "amplitude");
    const int32_t periods = tr_scale_is_set(&spectrum->scale) ? (int32_t)table->column_count - 1
                                                              : tr_table_find(table, "period");
    if (rows < 2 || isnan(tr_table_number(table, 0, periods)))
        return (tr_series){0};
    const double span =
        tr_table_number(table, 0, periods) / tr_table_number(table, rows - 1, periods);
    const double stride = pow(span, 0.5 / MAX(columns, 1));
    GArray *points = g_array_new(FALSE, FALSE, sizeof(tr_series_point));
    tr_series_point last = {NAN, NAN};
    for (size_t row = rows; row-- > 0;) {
        const tr_series_point next = {tr_table_number(table, row, periods),
                                      tr_table_number(table, row, amplitudes)};
        const double slope = (next.value - last.value) / (next.position - last.position);
        while (last.position * stride < next.position) {
            last.value += slope * last.position * (stride - 1);
            last.position *= stride;
            g_array_append_val(points, last);
        }
        g_array_append_val(points, next);
        last = next;
    }
    const size_t count = points->len;
    return (tr_series){count, (tr_series_point *)g_array_free(points, FALSE)};
}

/* Shading at long periods must not flatten the banding, so the named periods set the scale. */
static double top_amplitude(const tr_series *series, const tr_result *periods)
{
    if (periods && tr_table_row_count(&periods->table) > 0)
        return tr_table_get(&periods->table, 0, "amplitude");
    return tr_series_value_range(series).to;
}

static void name_periods(const tr_plot *plot, const tr_result *periods)
{
    graphene_rect_t taken[MOST_NAMED];
    size_t named = 0;
    for (size_t row = 0; row < MIN(tr_table_row_count(&periods->table), MOST_NAMED); row++) {
        const double period = tr_length_in(periods, row, "period");
        const tr_words name = tr_say("%.4g", period);
        const tr_point size = tr_plot_text_size(plot, name.text);
        tr_point at = tr_plot_point(plot, period, tr_table_get(&periods->table, row, "amplitude"));
        at =
            (tr_point){tr_clamp(at.x - size.x / 2, 2, plot->width - size.x - 2), at.y - size.y - 2};
        taken[named] = GRAPHENE_RECT_INIT((float)at.x, (float)at.y, (float)size.x, (float)size.y);
        bool clear = true;
        for (size_t i = 0; i < named; i++)
            clear = clear && !graphene_rect_intersection(&taken[i], &taken[named], NULL);
        if (!clear)
            continue;
        named++;
        tr_plot_set_colour(plot->cr, tr_plot_palette(&plot->theme, 1), 1);
        tr_plot_draw_text(plot, name.text, at, (tr_point){0, 0});
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TrSession *session = data;
    const tr_result *spectrum = tr_session_result(session, "spectrum");
    const tr_result *periods = tr_session_result(session, TR_PERIODS);
    const tr_series series = spectrum ? series_of(spectrum, width) : (tr_series){0};
    if (series.count == 0)
        return;
    tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(GTK_WIDGET(area)),
        .position = {.range = {series.points[0].position / 1.1,
                               series.points[series.count - 1].position, true}},
        .value = {.range = {.to = HEADROOM * top_amplitude(&series, periods)}},
        .labels_at_right = true,
    };
    const double line = tr_plot_text_size(&plot, "0").y;
    plot.height = round(height - 2 * line - 12);
    plot.width = round(width - tr_plot_value_labels_width(&plot) - 2);
    cairo_translate(cr, 1, round(line + 4));
    tr_plot_draw_axes(&plot);
    tr_plot_draw_series(
        &plot, &series,
        (tr_curve_style){.colour = plot.theme.accent, .filled = true, .bare = true});
    if (periods)
        name_periods(&plot, periods);
    tr_plot_set_colour(cr, plot.theme.ink, 1);
    tr_plot_draw_text(&plot,
                      tr_say(_("Amplitude by period (%s)"), tr_length_unit_of(spectrum)).text,
                      (tr_point){0, -4}, (tr_point){0, 1});
    g_free(series.points);
}

G_DECLARE_FINAL_TYPE(TrSpectrumChart, tr_spectrum_chart, TR, SPECTRUM_CHART, GtkBox)

struct _TrSpectrumChart {
    GtkBox parent;
    TrSession *session;
    GtkWidget *chart, *none, *export;
};

static void update(gpointer data)
{
    const TrSpectrumChart *self = data;
    const tr_result *spectrum = tr_session_result(self->session, "spectrum");
    const tr_result *periods = tr_session_result(self->session, TR_PERIODS);
    const bool drawn = spectrum && tr_table_row_count(&spectrum->table) > 1;
    const bool found = periods && tr_table_row_count(&periods->table) > 0;
    gtk_widget_set_visible(self->chart, drawn);
    gtk_widget_set_visible(self->none, drawn && periods && !found);
    gtk_widget_set_visible(self->export, found);
    gtk_widget_queue_draw(self->chart);
}

GtkWidget *tr_spectrum_chart_new(TrSession *session)
{
    TrSpectrumChart *self = g_object_new(tr_spectrum_chart_get_type(), "session", session, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->chart), draw, session, NULL);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrSpectrumChart, tr_spectrum_chart, GTK_TYPE_BOX, "spectrum-chart.ui",
               TR_CHILD(chart), TR_CHILD(none), TR_CHILD(export))
