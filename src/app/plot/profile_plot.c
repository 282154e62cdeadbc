#include "app/plot/profile_plot.h"

#include "app/canvas/navigation.h"
#include "app/plot/layers.h"
#include "app/widgets.h"

struct _TrProfilePlot {
    GtkWidget parent;
    TrView *view;
    tr_axis axis;
    tr_result *result; /* that `series` was taken from */
    bool sums;
    tr_series series;
};

G_DEFINE_TYPE(TrProfilePlot, tr_profile_plot, GTK_TYPE_WIDGET)

static void forget_series(TrProfilePlot *self)
{
    tr_series_clear(&self->series);
    g_clear_pointer(&self->result, tr_result_unref);
}

static void update_series(TrProfilePlot *self)
{
    tr_result *result = tr_session_profile(self->view->session, self->axis);
    if (result == self->result && self->sums == self->view->plot_sums)
        return;
    forget_series(self);
    self->sums = self->view->plot_sums;
    if (!result)
        return;
    const int32_t column = tr_table_find(&result->table, self->sums ? "sum" : "mean");
    tr_error error;
    if (tr_series_from_table(&result->table, 0, column, &self->series, &error))
        self->result = tr_result_ref(result);
}

static void draw_titles(const tr_plot *plot, bool sums)
{
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    if (plot->transposed)
        tr_plot_draw_text(plot, sums ? _("Row sum by y") : _("Row mean by y"),
                          (tr_point){plot->width / 2, plot->height + TR_PLOT_END_MARGIN - 2},
                          (tr_point){0.5, 0});
    else
        tr_plot_draw_text(plot, sums ? _("Column sum by x") : _("Column mean by x"),
                          (tr_point){0, -4}, (tr_point){0, 1});
}

static void draw(TrProfilePlot *self, cairo_t *cr)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const bool rows = self->axis == TR_AXIS_ROWS;
    const tr_viewport *viewport = &self->view->viewport;
    const tr_range shown = rows ? tr_viewport_y_range(viewport) : tr_viewport_x_range(viewport);
    const tr_series visible = tr_series_slice(&self->series, shown.from - 0.5, shown.to + 0.5, 0);
    const tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(widget),
        .width = gtk_widget_get_width(widget),
        .height = gtk_widget_get_height(widget),
        .position = {.range = shown, .least_step = 1},
        .value = {.range = tr_series_value_range(&visible), .unlabelled = visible.count == 0},
        .transposed = rows,
        .labels_at_right = !rows,
    };
    tr_plot_draw_axes(&plot);
    draw_titles(&plot, self->sums);
    if (self->result)
        tr_draw_layers(&plot,
                       &(tr_profile_scene){self->view, self->axis, self->result, &self->series});
}

static void snapshot_plot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TrProfilePlot *self = TR_PROFILE_PLOT(widget);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                                                (float)gtk_widget_get_height(widget));
    /* Twice the margins, so that a long label runs on rather than being cut to a wrong number. */
    graphene_rect_inset(&bounds, -2 * TR_PLOT_SIDE_MARGIN, -2 * TR_PLOT_END_MARGIN);
    update_series(self);
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
    draw(self, cr);
    cairo_destroy(cr);
}

static void show_staleness(gpointer data)
{
    TrProfilePlot *self = data;
    tr_widget_set_class(data, "stale", self->view->session->measurements[TR_MEASURE_PROFILE].stale);
}

GtkWidget *tr_profile_plot_new(TrView *view, tr_axis axis)
{
    TrProfilePlot *self = g_object_new(tr_profile_plot_get_type(), NULL);
    GtkWidget *widget = GTK_WIDGET(self);
    self->view = g_object_ref(view);
    self->axis = axis;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   axis == TR_AXIS_ROWS ? _("Row profile") : _("Column profile"),
                                   -1);
    tr_navigation_attach(widget, view, axis);
    tr_redraw_on(view, "changed", widget);
    tr_redraw_on(view->session, "changed", widget);
    tr_watch(view->session, "changed", self, show_staleness, self);
    return widget;
}

static void finalize(GObject *object)
{
    TrProfilePlot *self = TR_PROFILE_PLOT(object);
    forget_series(self);
    g_object_unref(self->view);
    G_OBJECT_CLASS(tr_profile_plot_parent_class)->finalize(object);
}

static void tr_profile_plot_class_init(TrProfilePlotClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GTK_WIDGET_CLASS(klass)->snapshot = snapshot_plot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void tr_profile_plot_init(G_GNUC_UNUSED TrProfilePlot *self)
{
}
