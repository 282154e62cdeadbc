/* A curve for each region over time, with the open frame marked. A click or a drag goes to a frame.
 */
#include "app/base/wording.h"
#include "app/plots/theme.h"
#include "app/plots/trend_pane.h"
#include "render/draw/legend.h"

#define KEY "tr-trend-plot"
#define LEFT 16
#define RIGHT 64
#define TOP 20
#define BOTTOM 24

typedef struct {
    TrSession *session;
    const TrTrend *trend;
    GtkWidget *area;
    GPtrArray *curves;
} trend_plot;

static const tr_trend_row *row_of(const trend_plot *self, guint index)
{
    return &g_array_index(self->trend->rows, tr_trend_row, index);
}

static tr_range positions(const trend_plot *self)
{
    const guint count = self->trend->rows->len;
    const tr_trend_curve *first = self->curves->len ? self->curves->pdata[0] : NULL;
    const double start = first ? first->series.points[0].position : 0;
    const double step =
        first && count > 1 ? (first->series.points[count - 1].position - start) / (count - 1) : 1;
    tr_range range = {.from = start - step / 2,
                      .to =
                          start + step * ((double)MAX(self->trend->expected, MAX(count, 1)) - 0.5)};
    for (guint i = 0; first && i < self->trend->pins->len; i++) {
        const tr_trend_curve *pin = self->trend->pins->pdata[i];
        if (!tr_trend_pin_fits(pin, first))
            continue;
        range.from = fmin(range.from, pin->series.points[0].position);
        range.to = fmax(range.to, pin->series.points[pin->series.count - 1].position);
    }
    return range;
}

/* The measured curves, and then the pins that fit them. It owns none. */
static GPtrArray *shown_curves(const trend_plot *self)
{
    GPtrArray *shown = g_ptr_array_new();
    g_ptr_array_extend(shown, self->curves, NULL, NULL);
    for (guint i = 0; self->curves->len > 0 && i < self->trend->pins->len; i++)
        if (tr_trend_pin_fits(self->trend->pins->pdata[i], self->curves->pdata[0]))
            g_ptr_array_add(shown, self->trend->pins->pdata[i]);
    return shown;
}

static tr_range values(const GPtrArray *shown)
{
    tr_range all = tr_series_value_range(shown->len ? &((tr_trend_curve *)shown->pdata[0])->series
                                                    : &(tr_series){0});
    for (guint i = 1; i < shown->len; i++) {
        const tr_range own = tr_series_value_range(&((tr_trend_curve *)shown->pdata[i])->series);
        all = (tr_range){.from = fmin(all.from, own.from), .to = fmax(all.to, own.to)};
    }
    return all;
}

static tr_curve_style style_of(const tr_plot *plot, const GPtrArray *shown, guint index)
{
    /* The palette's blue, which is its fourth colour, is the first curve's. */
    return (tr_curve_style){.colour = index ? tr_plot_palette(&plot->theme, index + 3)
                                            : plot->theme.accent,
                            .filled = shown->len == 1,
                            .dash = index};
}

/* Names as many curves as fit in one row above the plot. The tooltip names any. */
static void draw_legend(const tr_plot *plot, const GPtrArray *shown)
{
    tr_legend legend = tr_legend_begin(plot, -TOP);
    tr_legend trial = tr_legend_begin(plot, NAN);
    for (guint i = 0; i < shown->len; i++) {
        const char *label = ((tr_trend_curve *)shown->pdata[i])->label;
        tr_legend_add(&trial, label, style_of(plot, shown, i), 0);
        if (trial.pen.y == 0 && label[0])
            tr_legend_add(&legend, label, style_of(plot, shown, i), 0);
    }
}

static void mark(const tr_plot *plot, const tr_series_point *point, bool with_line)
{
    const tr_point at = tr_plot_point(plot, point->position, point->value);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.55);
    cairo_rectangle(plot->cr, floor(at.x), 0, with_line, plot->height);
    cairo_fill(plot->cr);
    if (!isfinite(at.y))
        return;
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    cairo_arc(plot->cr, floor(at.x) + 0.5, at.y, 3.5, 0, 2 * G_PI);
    cairo_fill(plot->cr);
}

static tr_plot lay_out(const trend_plot *self, const GPtrArray *shown)
{
    const bool in_seconds = shown->len && ((tr_trend_curve *)shown->pdata[0])->in_seconds;
    return (tr_plot){
        .width = gtk_widget_get_width(self->area) - LEFT - RIGHT,
        .height = gtk_widget_get_height(self->area) - TOP - BOTTOM,
        .position = {.range = positions(self), .least_step = !in_seconds},
        .value = {.range = values(shown), .unlabelled = shown->len == 0},
        .labels_at_right = true,
    };
}

static void draw(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                 G_GNUC_UNUSED int height, gpointer data)
{
    const trend_plot *self = data;
    g_autoptr(GPtrArray) shown = shown_curves(self);
    tr_plot plot = lay_out(self, shown);
    plot.cr = cr;
    plot.theme = tr_plot_theme_of(GTK_WIDGET(area));
    cairo_translate(cr, LEFT, TOP);
    tr_plot_draw_axes(&plot);
    const tr_trend_row *open = tr_trend_open_row(self->trend);
    for (guint i = shown->len; i-- > 0;) {
        const tr_series *series = &((tr_trend_curve *)shown->pdata[i])->series;
        tr_plot_draw_series(&plot, series, style_of(&plot, shown, i));
        if (open && i < self->curves->len)
            mark(&plot, &series->points[open - row_of(self, 0)], i == 0);
    }
    draw_legend(&plot, shown);
}

/* The row, and unless it is NULL the measured curve, that are nearest to a point of the widget. */
static const tr_trend_row *row_at(const trend_plot *self, tr_point at, const tr_trend_curve **curve)
{
    g_autoptr(GPtrArray) shown = shown_curves(self);
    const tr_plot plot = lay_out(self, shown);
    const tr_trend_row *row = NULL;
    tr_point least = {INFINITY, INFINITY};
    for (guint k = 0; k < MIN(self->curves->len, curve ? G_MAXUINT : 1); k++) {
        const tr_trend_curve *each = self->curves->pdata[k];
        for (guint i = 0; i < each->series.count; i++) {
            const tr_series_point point = each->series.points[i];
            const tr_point there = tr_plot_point(&plot, point.position, point.value);
            const tr_point off = {fabs(there.x + LEFT - at.x),
                                  fmin(fabs(there.y + TOP - at.y), G_MAXINT)};
            if (off.x > least.x || (off.x == least.x && off.y >= least.y))
                continue;
            least = off;
            row = row_of(self, i);
            if (curve)
                *curve = each;
        }
    }
    return row;
}

static void dragged(GtkGestureDrag *gesture, G_GNUC_UNUSED double a, G_GNUC_UNUSED double b,
                    const trend_plot *self)
{
    double start, offset;
    gtk_gesture_drag_get_start_point(gesture, &start, NULL);
    gtk_gesture_drag_get_offset(gesture, &offset, NULL);
    const tr_trend_row *row = row_at(self, (tr_point){start + offset, 0}, NULL);
    if (!row)
        return;
    tr_player_stop(self->session->player);
    tr_loader_go_to(self->session->loader, tr_trend_place(self->trend, row));
}

static gboolean describe_point(const trend_plot *self, int x, int y,
                               G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
    const tr_trend_curve *curve = NULL;
    const tr_trend_row *row = row_at(self, (tr_point){x, y}, &curve);
    if (!row)
        return FALSE;
    g_autofree char *name = tr_display_name(self->trend->sequence->files[row->place.file].path);
    g_autofree char *text =
        row->failure
            ? g_utf8_make_valid(row->failure, -1)
            : g_strdup_printf(_("%s, frame %u\n%s %s"), name, row->place.frame, curve->label,
                              tr_say_value(curve->series.points[row - row_of(self, 0)].value).text);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

void tr_trend_plot_show(GtkDrawingArea *area, GPtrArray *curves)
{
    trend_plot *self = g_object_get_data(G_OBJECT(area), KEY);
    self->curves = curves;
    tr_widget_set_class(self->area, "stale", self->trend->stale);
    gtk_widget_queue_draw(self->area);
}

void tr_trend_plot_attach(GtkDrawingArea *area, TrSession *session)
{
    trend_plot *self = g_new(trend_plot, 1);
    *self = (trend_plot){session, session->trend, GTK_WIDGET(area), NULL};
    g_object_set_data_full(G_OBJECT(area), KEY, self, g_free);
    gtk_widget_set_cursor_from_name(self->area, "pointer");
    gtk_drawing_area_set_draw_func(area, draw, self, NULL);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect(drag, "drag-begin", G_CALLBACK(dragged), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(dragged), self);
    gtk_widget_add_controller(self->area, GTK_EVENT_CONTROLLER(drag));
    g_signal_connect_swapped(self->area, "query-tooltip", G_CALLBACK(describe_point), self);
    tr_redraw_on(session->frame, "changed", self->area);
}
