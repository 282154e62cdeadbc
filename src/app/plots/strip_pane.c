/* Its widgets are in ui/strip-pane.ui. */
#include "app/plots/strip_pane.h"

#include "app/plots/theme.h"
#include "app/widgets/part.h"
#include "render/draw/legend.h"

#define LEFT 16
#define RIGHT 72
#define TOP 4
#define BOTTOM 24
#define LEAST_SPAN_S 5

G_DECLARE_FINAL_TYPE(TrStripPane, tr_strip_pane, TR, STRIP_PANE, GtkBox)

struct _TrStripPane {
    GtkBox parent;
    TrSession *session;
    GtkDropDown *measurements, *columns, *spans;
    GtkWidget *chart;
    bool filling; /* the lists are being set, and not chosen from */
};

static const char *chosen_in(GtkDropDown *list)
{
    GtkStringObject *item = gtk_drop_down_get_selected_item(list);
    return item ? gtk_string_object_get_string(item) : "";
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    TrStripPane *self = data;
    const TrMonitor *monitor = self->session->monitor;
    const tr_result *result = monitor->result;
    const int32_t column = result ? tr_table_find(&result->table, chosen_in(self->columns)) : -1;
    const uint32_t count = column < 0 ? 0 : monitor->curves;
    tr_plot plot = {.cr = cr,
                    .theme = tr_plot_theme_of(GTK_WIDGET(area)),
                    .width = width - LEFT - RIGHT,
                    .position = {.range = {.to = LEAST_SPAN_S}},
                    .value = {.unlabelled = count == 0},
                    .labels_at_right = true};
    cairo_translate(cr, LEFT, TOP);
    tr_legend legend = tr_legend_begin(&plot, 0);
    g_autofree tr_strip_curves *curves = g_new(tr_strip_curves, count);
    tr_extent values = {NAN, NAN};
    tr_curve_style styles[TR_MONITOR_CURVES];
    for (uint32_t i = 0; i < count; i++) {
        tr_strip_curves *own = &curves[i];
        tr_strip_chart_read(gtk_drop_down_get_selected(self->spans) ? monitor->all
                                                                    : monitor->recent,
                            (uint32_t)column * count + i, own);
        tr_series_stretch(&(tr_series){own->count, own->low}, false, &values);
        tr_series_stretch(&(tr_series){own->count, own->high}, false, &values);
        plot.position.range.from = own->mean[0].position;
        plot.position.range.to =
            fmax(own->mean[own->count - 1].position, own->mean[0].position + LEAST_SPAN_S);
        styles[i] =
            (tr_curve_style){count > 1 ? tr_plot_palette(&plot.theme, i) : plot.theme.accent,
                             .bare = true, .dash = i};
        if (count > 1)
            tr_legend_add(&legend, result->regions->items[i].name, styles[i], 0);
    }
    const double legend_height = count > 1 ? legend.pen.y + legend.row_height : 0;
    cairo_translate(cr, 0, legend_height);
    plot.height = height - TOP - BOTTOM - legend_height;
    plot.value.range = tr_range_around(values, false);
    tr_plot_draw_axes(&plot);
    tr_plot_set_colour(cr, plot.theme.ink, 0.6);
    tr_plot_draw_text(&plot, _("seconds"),
                      (tr_point){plot.width + RIGHT - 8, plot.height + BOTTOM - 4},
                      (tr_point){1, 1});
    for (uint32_t i = 0; i < count; i++) {
        tr_strip_curves *own = &curves[i];
        tr_plot_draw_band(&plot, &(tr_series){own->count, own->low},
                          &(tr_series){own->count, own->high}, styles[i].colour, 0.25);
        tr_plot_draw_series(&plot, &(tr_series){own->count, own->mean}, styles[i]);
    }
}

/* Selects the first of `wanted` that is among the names. */
static void fill(GtkDropDown *list, GStrvBuilder *builder, const char *const *wanted)
{
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autoptr(GtkStringList) model = gtk_string_list_new((const char *const *)names);
    while (*wanted && !g_strv_contains((const char *const *)names, *wanted))
        wanted++;
    guint index = 0;
    while (*wanted && !g_str_equal(names[index], *wanted))
        index++;
    gtk_drop_down_set_model(list, G_LIST_MODEL(model));
    gtk_drop_down_set_selected(list, index);
}

static void fill_lists(gpointer data)
{
    TrStripPane *self = data;
    const TrMonitor *monitor = self->session->monitor;
    const tr_analysis *analysis = &tr_document_get(self->session->document)->analysis;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    for (uint32_t i = 0; i < analysis->count; i++)
        g_strv_builder_add(names, analysis->measurements[i].name);
    const tr_table *table = monitor->result ? &monitor->result->table : NULL;
    for (uint32_t i = 0; table && i < table->column_count; i++)
        if (!g_strv_contains((const char *[]){"roi", "unit", "warnings", NULL}, table->names[i]))
            g_strv_builder_add(columns, table->names[i]);
    self->filling = true;
    fill(self->measurements, names, (const char *[]){monitor->measurement, NULL});
    if (table)
        fill(self->columns, columns,
             (const char *[]){chosen_in(self->columns), "centroid_x", "mean", NULL});
    self->filling = false;
    gtk_widget_set_visible(data, monitor->shown);
    gtk_widget_queue_draw(self->chart);
}

static void follow_chosen(const TrStripPane *self)
{
    if (!self->filling)
        tr_monitor_follow(self->session->monitor, chosen_in(self->measurements));
}

static char *log_words(G_GNUC_UNUSED TrStripPane *self, const char *name)
{
    return name ? g_strdup_printf(_("Logging to %s"), name) : g_strdup(_("Log…"));
}

GtkWidget *tr_strip_pane_new(TrSession *session)
{
    TrStripPane *self = g_object_new(tr_strip_pane_get_type(), "session", session, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->chart), draw, self, NULL);
    tr_watch(session->monitor, "changed::columns", self, fill_lists, self);
    tr_on(tr_measurements_get_list(session->measurements), "items-changed", self, fill_lists, self);
    tr_redraw_on(session, "numbers", self->chart);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrStripPane, tr_strip_pane, GTK_TYPE_BOX, "strip-pane.ui", TR_CHILD(measurements),
               TR_CHILD(columns), TR_CHILD(spans), TR_CHILD(chart), TR_CALLBACK(follow_chosen),
               TR_CALLBACK(log_words), TR_CALLBACK(gtk_widget_queue_draw))
