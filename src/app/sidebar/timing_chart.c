#include "app/sidebar/timing_chart.h"

#include "app/plots/theme.h"
#include "app/widgets/part.h"

#define FEWEST_RUNS 12
#define MOST_RUNS 240
#define LABEL_ROOM 40
#define HEAD_ROOM 6
#define FOOT_ROOM 8

G_DECLARE_FINAL_TYPE(TrTimingChart, tr_timing_chart, TR, TIMING_CHART, GtkBox)

struct _TrTimingChart {
    GtkBox parent;
    TrSession *session;
    GtkDrawingArea *area;
};

/* Whole decades around the runs shown and the medians. */
static tr_range time_range(const TrSession *session, uint64_t first)
{
    double low = NAN;
    double high = NAN;
    for (uint64_t number = first; number < tr_speed_get_history(session->speed)->count; number++) {
        const tr_timed_run *run = tr_history_run(tr_speed_get_history(session->speed), number);
        if (run->timing.wall_ms > 0) {
            low = fmin(low, run->timing.wall_ms);
            high = fmax(high, run->timing.wall_ms);
        }
    }
    for (uint32_t device = 0; device < tr_device_choice_get_list(session->devices)->count;
         device++) {
        tr_timing median;
        if (tr_history_median(tr_speed_get_history(session->speed), device, &median) &&
            median.wall_ms > 0) {
            low = fmin(low, median.wall_ms);
            high = fmax(high, median.wall_ms);
        }
    }
    if (isnan(low))
        return (tr_range){0.1, 10, true};
    return (tr_range){pow(10, floor(log10(low / 1.2))), pow(10, ceil(log10(high * 1.2))), true};
}

static void draw_median(const tr_plot *plot, double milliseconds, tr_colour colour)
{
    const double y = floor(tr_plot_point(plot, 0, milliseconds).y) + 0.5;
    tr_plot_clip(plot);
    cairo_set_dash(plot->cr, (const double[]){2, 3}, 2, 0);
    cairo_set_line_width(plot->cr, 1);
    tr_plot_set_colour(plot->cr, colour, 0.7);
    cairo_move_to(plot->cr, 0, y);
    cairo_line_to(plot->cr, plot->width, y);
    cairo_stroke(plot->cr);
    cairo_restore(plot->cr);
}

static void draw_device(const tr_plot *plot, const tr_history *history, uint32_t device,
                        uint64_t first)
{
    const tr_colour colour = tr_plot_palette(&plot->theme, device);
    tr_timing median;
    if (tr_history_median(history, device, &median) && median.wall_ms > 0)
        draw_median(plot, median.wall_ms, colour);
    tr_series_point points[MOST_RUNS];
    tr_series series = {0, points};
    for (uint64_t number = first; number < history->count; number++) {
        const tr_timed_run *run = tr_history_run(history, number);
        points[series.count++] =
            (tr_series_point){(double)number, run->device == device ? run->timing.wall_ms : NAN};
    }
    tr_plot_draw_series(plot, &series, (tr_curve_style){.colour = colour, .filled = true});
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TrSession *session = data;
    const uint64_t count = tr_speed_get_history(session->speed)->count;
    const uint64_t first = count - TR_MIN(count, MOST_RUNS);
    const tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(GTK_WIDGET(area)),
        .width = width - LABEL_ROOM - 1,
        .height = height - HEAD_ROOM - FOOT_ROOM,
        .position = {.range = {.from = (double)first - 0.5,
                               .to = (double)TR_MAX(count, FEWEST_RUNS) - 0.5},
                     .unlabelled = true},
        .value = {.range = time_range(session, first)},
        .labels_at_right = true,
    };
    cairo_translate(cr, 1, HEAD_ROOM);
    tr_plot_draw_axes(&plot);
    for (uint32_t device = 0; device < tr_device_choice_get_list(session->devices)->count; device++)
        draw_device(&plot, tr_speed_get_history(session->speed), device, first);
}

static char *title_of(G_GNUC_UNUSED TrTimingChart *self, const char *headline)
{
    return g_strdup(headline && headline[0] ? headline : _("Wall time, in ms"));
}

GtkWidget *tr_timing_chart_new(TrSession *session)
{
    TrTimingChart *self = g_object_new(tr_timing_chart_get_type(), "session", session, NULL);
    gtk_drawing_area_set_draw_func(self->area, draw, session, NULL);
    tr_redraw_on(session, "numbers", GTK_WIDGET(self->area));
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrTimingChart, tr_timing_chart, GTK_TYPE_BOX, "timing-chart.ui", TR_CHILD(area),
               TR_CALLBACK(title_of))
