/* The mean over frames as a curve, with the open frame marked. A click or a drag goes to a frame.
 */
#include "app/base/wording.h"
#include "app/plots/theme.h"
#include "app/plots/trend_pane.h"

#define LEFT 16
#define RIGHT 64
#define TOP 6
#define BOTTOM 24

typedef struct {
    TrSession *session;
    const TrTrend *trend;
    GtkWidget *area;
    tr_series series;
    bool outdated;
} trend_plot;

static const tr_trend_row *row_of(const trend_plot *self, guint index)
{
    return &g_array_index(self->trend->rows, tr_trend_row, index);
}

static const char *column_of(const trend_plot *self)
{
    return self->session->plots->settings.sums ? "sum" : "mean";
}

static void make_series(trend_plot *self)
{
    self->series.count = self->trend->rows->len;
    self->series.points = g_renew(tr_series_point, self->series.points, self->series.count);
    for (guint i = 0; i < self->series.count; i++)
        self->series.points[i] = (tr_series_point){
            .position = i, .value = tr_trend_number(row_of(self, i), column_of(self))};
    self->outdated = false;
}

static tr_range positions(const trend_plot *self)
{
    const uint64_t count = MAX(self->trend->expected, self->trend->rows->len);
    return (tr_range){.from = -0.5, .to = (double)MAX(count, 1) - 0.5};
}

static void mark(const tr_plot *plot, const tr_series_point *point)
{
    const tr_point at = tr_plot_point(plot, point->position, point->value);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.55);
    cairo_rectangle(plot->cr, floor(at.x), 0, 1, plot->height);
    cairo_fill(plot->cr);
    if (!isfinite(at.y))
        return;
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    cairo_arc(plot->cr, floor(at.x) + 0.5, at.y, 3.5, 0, 2 * G_PI);
    cairo_fill(plot->cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    trend_plot *self = data;
    if (self->outdated)
        make_series(self);
    const tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(GTK_WIDGET(area)),
        .width = width - LEFT - RIGHT,
        .height = height - TOP - BOTTOM,
        .position = {.range = positions(self), .least_step = 1},
        .value = {.range = tr_series_value_range(&self->series),
                  .unlabelled = self->series.count == 0},
        .labels_at_right = true,
    };
    cairo_translate(cr, LEFT, TOP);
    tr_plot_draw_axes(&plot);
    tr_plot_draw_series(&plot, &self->series,
                        (tr_curve_style){.colour = plot.theme.accent, .filled = true});
    const tr_trend_row *open = tr_trend_open_row(self->trend);
    if (open)
        mark(&plot, &self->series.points[open - row_of(self, 0)]);
}

static const tr_trend_row *row_at(const trend_plot *self, double x)
{
    const tr_range range = positions(self);
    const double fraction = (x - LEFT) / (gtk_widget_get_width(self->area) - LEFT - RIGHT);
    const double index = round(range.from + fraction * (range.to - range.from));
    const guint count = self->trend->rows->len;
    return count ? row_of(self, (guint)tr_clamp(index, 0, count - 1)) : NULL;
}

static void dragged(GtkGestureDrag *gesture, G_GNUC_UNUSED double a, G_GNUC_UNUSED double b,
                    const trend_plot *self)
{
    double start, offset;
    gtk_gesture_drag_get_start_point(gesture, &start, NULL);
    gtk_gesture_drag_get_offset(gesture, &offset, NULL);
    const tr_trend_row *row = row_at(self, start + offset);
    if (!row)
        return;
    tr_player_stop(self->session->player);
    tr_loader_go_to(self->session->loader, row->place);
}

static gboolean describe_point(const trend_plot *self, int x, G_GNUC_UNUSED int y,
                               G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
    const tr_trend_row *row = row_at(self, x);
    if (!row)
        return FALSE;
    g_autofree char *name = tr_display_name(self->trend->sequence->files[row->place.file].path);
    g_autofree char *text =
        row->failure ? g_utf8_make_valid(row->failure, -1)
                     : g_strdup_printf(_("%s, frame %u: %s"), name, row->place.frame,
                                       tr_say_value(tr_trend_number(row, column_of(self))).text);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void update(gpointer data)
{
    trend_plot *self = data;
    self->outdated = true;
    tr_widget_set_class(self->area, "stale", self->trend->stale);
    gtk_widget_queue_draw(self->area);
}

static void free_plot(gpointer data)
{
    trend_plot *self = data;
    g_free(self->series.points);
    g_free(self);
}

GtkWidget *tr_trend_plot_new(TrSession *session)
{
    trend_plot *self = g_new0(trend_plot, 1);
    self->session = session;
    self->trend = session->trend;
    self->area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 104, "has-tooltip", TRUE,
                              "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Plot over frames"), -1);
    gtk_widget_set_cursor_from_name(self->area, "pointer");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, free_plot);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect(drag, "drag-begin", G_CALLBACK(dragged), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(dragged), self);
    gtk_widget_add_controller(self->area, GTK_EVENT_CONTROLLER(drag));
    g_signal_connect_swapped(self->area, "query-tooltip", G_CALLBACK(describe_point), self);
    tr_watch(session->trend, "changed", self->area, update, self);
    tr_watch(session->plots, "changed::settings", self->area, update, self);
    tr_redraw_on(session->frame, "changed", self->area);
    return self->area;
}
