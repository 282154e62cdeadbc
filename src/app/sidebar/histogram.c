#include "app/sidebar/histogram.h"

#include "app/base/wording.h"
#include "app/plots/theme.h"
#include "app/widgets/part.h"

#define HEIGHT 74
#define INSET 6.0 /* room for half a handle */
#define RAMP_HEIGHT 7.0
#define HANDLE_HEIGHT 9.0

G_DECLARE_FINAL_TYPE(TrHistogramView, tr_histogram_view, TR, HISTOGRAM_VIEW, GtkBox)

struct _TrHistogramView {
    GtkBox parent;
    TrSession *session;
    GtkWidget *area, *range;
    tr_range axis; /* kept still during a drag */
    bool dragging, holds_white;
    double pressed_at;
};

static const tr_table *bins_of(const TrHistogramView *self)
{
    const tr_result *result = tr_session_result(self->session, TR_HISTOGRAM);
    return result && tr_table_row_count(&result->table) > 0 ? &result->table : NULL;
}

/* Wide enough for the bins and both handles. */
static tr_range axis_of(const TrHistogramView *self)
{
    if (self->dragging)
        return self->axis;
    const tr_table *bins = bins_of(self);
    tr_range axis = {.from = tr_display_settings_get(self->session->display)->black,
                     .to = tr_display_settings_get(self->session->display)->white};
    if (bins) {
        axis.from = fmin(axis.from, tr_table_get(bins, 0, "from"));
        axis.to = fmax(axis.to, tr_table_get(bins, tr_table_row_count(bins) - 1, "to"));
    }
    return axis;
}

static double span_of(const TrHistogramView *self)
{
    return gtk_widget_get_width(self->area) - 2 * INSET;
}

static double x_of(const TrHistogramView *self, tr_range axis, double value)
{
    return INSET + tr_range_fraction(axis, value) * span_of(self);
}

/* A bin is at least a pixel wide and, unless it is empty, a pixel high. */
static void add_bars(cairo_t *cr, const TrHistogramView *self, tr_range axis, double floor_y,
                     bool logarithmic)
{
    const tr_table *bins = bins_of(self);
    const size_t count = bins ? tr_table_row_count(bins) : 0;
    double most = 1;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, tr_table_get(bins, i, "count"));
    for (size_t i = 0; i < count; i++) {
        const double pixels = tr_table_get(bins, i, "count");
        const double share = logarithmic ? log1p(pixels) / log1p(most) : pixels / most;
        const double height = ceil(share * (floor_y - 2));
        const double left =
            fmin(round(x_of(self, axis, tr_table_get(bins, i, "from"))), INSET + span_of(self) - 1);
        const double right = round(x_of(self, axis, tr_table_get(bins, i, "to")));
        cairo_rectangle(cr, left, floor_y - height, fmax(right - left, 1), height);
    }
}

static void draw_handle(cairo_t *cr, const tr_plot_theme *theme, double x, double shade)
{
    x = floor(x) + 0.5;
    cairo_rectangle(cr, x - 0.5, 0, 1, HEIGHT - HANDLE_HEIGHT - RAMP_HEIGHT);
    tr_plot_set_colour(cr, theme->ink, 0.3);
    cairo_fill(cr);
    cairo_move_to(cr, x, HEIGHT - HANDLE_HEIGHT - 1);
    cairo_line_to(cr, x + 5, HEIGHT - 0.5);
    cairo_line_to(cr, x - 5, HEIGHT - 0.5);
    cairo_close_path(cr);
    cairo_set_source_rgb(cr, shade, shade, shade);
    cairo_fill_preserve(cr);
    tr_plot_set_colour(cr, theme->ink, 0.9);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                 G_GNUC_UNUSED int height, gpointer data)
{
    const TrHistogramView *self = data;
    const tr_display *display = tr_display_settings_get(self->session->display);
    const tr_plot_theme theme = tr_plot_theme_of(GTK_WIDGET(area));
    const tr_range axis = axis_of(self);
    const double floor_y = HEIGHT - HANDLE_HEIGHT - RAMP_HEIGHT;
    const double black = x_of(self, axis, display->black), white = x_of(self, axis, display->white);
    if (!isfinite(black) || !isfinite(white))
        return;
    cairo_rectangle(cr, INSET, 0, span_of(self), floor_y);
    tr_plot_set_colour(cr, theme.ink, 0.06);
    cairo_fill(cr);
    /* Beside the bin of a dark background, all the others would be too low to see. */
    if (!tr_model_get_flag(self->session->display, "log-histogram")) {
        add_bars(cr, self, axis, floor_y, true);
        tr_plot_set_colour(cr, theme.ink, 0.16);
        cairo_fill(cr);
    }
    add_bars(cr, self, axis, floor_y, tr_model_get_flag(self->session->display, "log-histogram"));
    tr_plot_set_colour(cr, theme.accent, 0.85);
    cairo_fill(cr);
    for (int x = 0; x < span_of(self); x++) {
        const double value = axis.from + (axis.to - axis.from) * (x + 0.5) / span_of(self);
        const double share = value > 0 || !tr_display_range(display).logarithmic
                                 ? tr_range_fraction(tr_display_range(display), value)
                                 : 0;
        const int level = (int)(tr_clamp(share, 0, 1) * (TR_MAP_LEVELS - 1));
        tr_plot_set_colour(cr, tr_colour_of(tr_colour_map_table(display->map)[level]), 1);
        cairo_rectangle(cr, INSET + x, floor_y, 1, RAMP_HEIGHT);
        cairo_fill(cr);
    }
    draw_handle(cr, &theme, black, 0);
    draw_handle(cr, &theme, white, 1);
}

static void pressed(TrHistogramView *self, double x)
{
    const tr_display *display = tr_display_settings_get(self->session->display);
    self->axis = axis_of(self);
    self->dragging = true;
    self->pressed_at = x;
    self->holds_white = x > x_of(self, self->axis, display->black / 2 + display->white / 2);
}

/* In round steps that are no coarser than a screen pixel. */
static void dragged(TrHistogramView *self, double dx)
{
    const tr_display *display = tr_display_settings_get(self->session->display);
    const tr_range axis = self->axis;
    const double per_pixel = (axis.to - axis.from) / span_of(self);
    const double step = pow(10, floor(log10(per_pixel)));
    const double pointed = axis.from + (self->pressed_at + dx - INSET) * per_pixel;
    const double value = tr_clamp(round(pointed / step) * step, axis.from, axis.to);
    if (self->holds_white)
        tr_display_settings_set_contrast(self->session->display, display->black,
                                         fmax(value, display->black + step));
    else
        tr_display_settings_set_contrast(self->session->display, fmin(value, display->white - step),
                                         display->white);
}

static void released(TrHistogramView *self)
{
    self->dragging = false;
    gtk_widget_queue_draw(self->area);
}

static gboolean describe_bin(TrHistogramView *self, int x, G_GNUC_UNUSED int y,
                             G_GNUC_UNUSED gboolean by_keyboard, GtkTooltip *tooltip)
{
    const tr_table *bins = bins_of(self);
    const tr_range axis = axis_of(self);
    g_autoptr(GString) text = g_string_new(_("Drag the handles to set the contrast"));
    if (!tr_model_get_flag(self->session->display, "log-histogram"))
        g_string_append_printf(text, "\n%s", _("In grey: the same counts on a log scale"));
    for (size_t i = bins ? tr_table_row_count(bins) : 0; i-- > 0;) {
        const double from = tr_table_get(bins, i, "from"), to = tr_table_get(bins, i, "to");
        if (x_of(self, axis, from) > x + 0.5)
            continue;
        g_string_append_c(text, '\n');
        g_string_append_printf(text, _("Pixels from %s to %s: %s"), tr_say_value(from).text,
                               tr_say_value(to).text,
                               tr_say_value(tr_table_get(bins, i, "count")).text);
        break;
    }
    gtk_tooltip_set_text(tooltip, text->str);
    return !self->dragging;
}

static void update(gpointer data)
{
    const TrHistogramView *self = data;
    tr_widget_set_class(self->area, "stale",
                        tr_measurement_is_stale(tr_session_find(self->session, TR_HISTOGRAM)));
    gtk_widget_queue_draw(self->area);
}

static void follow_display(gpointer data)
{
    const TrHistogramView *self = data;
    const tr_display *display = tr_display_settings_get(self->session->display);
    tr_label_printf(self->range, _("%.6g to %.6g"), display->black, display->white);
    gtk_widget_queue_draw(self->area);
}

GtkWidget *tr_histogram_new(TrSession *session)
{
    TrHistogramView *self = g_object_new(tr_histogram_view_get_type(), "session", session, NULL);
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self->area), HEIGHT);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    tr_watch(session, "numbers", self, update, self);
    tr_watch(session->display, "changed", self, follow_display, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrHistogramView, tr_histogram_view, GTK_TYPE_BOX, "histogram.ui", TR_CHILD(area),
               TR_CHILD(range), TR_CALLBACK(describe_bin), TR_CALLBACK(pressed),
               TR_CALLBACK(dragged), TR_CALLBACK(released))
