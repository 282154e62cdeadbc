#include "app/plots/profile_plot.h"

#include "app/base/wording.h"
#include "app/canvas/navigation.h"
#include "app/plots/captions.h"
#include "app/plots/cursor_drag.h"
#include "app/plots/readout.h"
#include "app/widgets/widgets.h"
#include "render/line_edit.h"
#include "render/ticks.h"

#define MOST_HEADROOM 0.5

struct _TrProfilePlot {
    GtkWidget parent;
    TrSession *session;
    TrPlots *plots;
    tr_axis axis;
    tr_point pointer;     /* NaN while it is elsewhere */
    tr_range before_drag; /* the positions */
    double headroom;      /* the part of the height that the legend took */
};

G_DEFINE_TYPE(TrProfilePlot, tr_profile_plot, GTK_TYPE_WIDGET)

/* How far along the positions (x) and the values (y) a point of the widget lies. */
static tr_point fractions_at(TrProfilePlot *self, tr_point point)
{
    const double x = point.x / gtk_widget_get_width(GTK_WIDGET(self));
    const double y = point.y / gtk_widget_get_height(GTK_WIDGET(self));
    return self->axis == TR_AXIS_ROWS ? (tr_point){y, x} : (tr_point){x, 1 - y};
}

/* In the pixels of the table's first column. */
static double position_at(TrProfilePlot *plot, tr_point point)
{
    const tr_range shown = tr_plots_positions(plot->plots, plot->axis);
    return shown.from + (shown.to - shown.from) * fractions_at(plot, point).x;
}

/* A locked range is exactly the user's; any other makes room for the legend. */
static tr_range shown_values(TrProfilePlot *self)
{
    const tr_range values = tr_plots_values(self->plots, self->axis);
    return tr_plots_side(self->plots, self->axis)->locked
               ? values
               : tr_range_part(values, 0, 1 / (1 - self->headroom));
}

/* The measured point of a line or of rings that the pointer is at, or NULL. */
static const tr_series_point *pointed_at(TrProfilePlot *self)
{
    const tr_plotted *plotted = &tr_plots_side(self->plots, self->axis)->plotted;
    if (!plotted->result)
        return NULL;
    const double position =
        isnan(self->pointer.x)
            ? tr_view_shape_position(self->session->view, &self->session->selection.shape)
            : position_at(self, self->pointer);
    return isnan(position) ? NULL : tr_series_nearest(&plotted->curves[0].series, position, 1);
}

static double cursor_position(TrProfilePlot *self)
{
    if (self->axis != TR_AXIS_DEFAULT)
        return self->axis == TR_AXIS_ROWS ? tr_view_get_cursor(self->session->view).y
                                          : tr_view_get_cursor(self->session->view).x;
    const tr_series_point *point = pointed_at(self);
    return point ? point->position : NAN;
}

static char *notes_on(const tr_plot *plot, const tr_plot_side *side)
{
    g_autofree char *treatment = tr_caption_treatment(&side->plotting);
    const char *const notes[] = {
        treatment, plot->value.range.logarithmic ? _("log") : "", side->locked ? _("locked") : "",
        side->plotting.pin_count > 0 && side->plotting.align == TR_ALIGN_START
            ? _("starts lined up")
            : ""};
    GString *text = g_string_new("");
    for (size_t i = 0; i < TR_COUNT(notes); i++)
        if (notes[i][0])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", notes[i]);
    return g_string_free(text, FALSE);
}

static void draw_titles(const tr_plot *plot, TrProfilePlot *self, const tr_plot_side *side)
{
    g_autofree char *quantity = tr_caption_quantity(self->plots, self->axis);
    g_autofree char *position = tr_caption_position(self->plots, self->axis, false);
    const char *unit = tr_caption_unit(side);
    g_autofree char *title = unit && unit[0]
                                 ? g_strdup_printf(_("%s (%s) by %s"), quantity, unit, position)
                                 : g_strdup_printf(_("%s by %s"), quantity, position);
    g_autofree char *notes = notes_on(plot, side);
    const tr_point size = tr_plot_text_size(plot, title);
    const double below = plot->height + TR_PLOT_END_MARGIN - 2;
    const double overhang = TR_PLOT_END_MARGIN / 2.0;
    /* A title wider than the row plot grows to the left, where there is room. */
    const double right = fmin((plot->width + size.x) / 2, plot->width + overhang);
    g_autofree char *short_notes = tr_plot_shorten(
        plot, notes,
        plot->transposed ? plot->width + 2 * overhang : plot->width - size.x - overhang);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    if (plot->transposed)
        tr_plot_draw_text(plot, title, (tr_point){right, below}, (tr_point){1, 0});
    else
        tr_plot_draw_text(plot, title, (tr_point){0, -4}, (tr_point){0, 1});
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
    if (plot->transposed)
        tr_plot_draw_text(plot, short_notes, (tr_point){plot->width / 2, below + size.y},
                          (tr_point){0.5, 0});
    else
        tr_plot_draw_text(plot, short_notes, (tr_point){plot->width, -4}, (tr_point){1, 1});
}

static void draw_notice(const tr_plot *plot, const char *notice)
{
    if (!notice)
        return;
    g_autofree char *sentence = tr_sentence(notice);
    g_autofree char *text = tr_plot_shorten(plot, sentence, plot->width - 12);
    const tr_point size = tr_plot_text_size(plot, text);
    tr_plot_set_colour(plot->cr, plot->theme.paper, 0.85);
    cairo_rectangle(plot->cr, 0, plot->height - size.y - 4, size.x + 12, size.y + 4);
    cairo_fill(plot->cr);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
    tr_plot_draw_text(plot, text, (tr_point){6, plot->height - 2}, (tr_point){0, 1});
}

static void draw(TrProfilePlot *self, cairo_t *cr)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const bool rows = self->axis == TR_AXIS_ROWS;
    const tr_plot_side *side = tr_plots_side(self->plots, self->axis);
    tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(widget),
        .width = gtk_widget_get_width(widget),
        .height = gtk_widget_get_height(widget),
        .position = {.range = tr_plots_positions(self->plots, self->axis),
                     .least_step = 1,
                     .line = tr_caption_line(self->plots, self->axis)},
        .transposed = rows,
        .labels_at_right = !rows,
    };
    const double legend = rows ? 0 : tr_chart_legend(&plot, self->plots, self->axis, NAN);
    self->headroom = fmin(legend / plot.height, MOST_HEADROOM);
    plot.value = (tr_plot_axis){.range = shown_values(self), .unlabelled = !side->plotted.result};
    tr_plot_draw_axes(&plot);
    draw_titles(&plot, self, side);
    tr_chart_draw(&plot, self->plots, self->axis);
    tr_plot_clip(&plot);
    if (!rows) {
        tr_chart_legend(&plot, self->plots, self->axis, 2);
        draw_notice(&plot, tr_caption_notice(side));
    }
    cairo_restore(cr);
    tr_draw_readout(&plot, side, cursor_position(self), self->headroom * plot.height);
}

/* Wider than the margin on the side of the labels, so that a long one runs on rather than being
 * cut to a wrong number; and no larger elsewhere, since all of it is composited at every frame. */
static graphene_rect_t drawn_area(TrProfilePlot *self)
{
    const float width = (float)gtk_widget_get_width(GTK_WIDGET(self));
    const float height = (float)gtk_widget_get_height(GTK_WIDGET(self));
    const float labels = 2 * TR_PLOT_SIDE_MARGIN, margin = TR_PLOT_END_MARGIN;
    if (self->axis == TR_AXIS_ROWS)
        return GRAPHENE_RECT_INIT(-labels, -margin, labels + width + margin, height + 4 * margin);
    return GRAPHENE_RECT_INIT(-margin, -2 * margin, margin + width + labels, height + 3 * margin);
}

static void snapshot_plot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    const graphene_rect_t bounds = drawn_area(TR_PROFILE_PLOT(widget));
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &bounds);
    draw(TR_PROFILE_PLOT(widget), cr);
    cairo_destroy(cr);
}

/* Shows on the image where a point of the line is. */
static void point_along_line(TrProfilePlot *self)
{
    const tr_series_point *point = isnan(self->pointer.x) ? NULL : pointed_at(self);
    tr_point screen = TR_NO_CURSOR;
    if (point && tr_plots_shape(self->plots) == TR_SHAPE_LINE) {
        const tr_arguments *given = &tr_plots_side(self->plots, self->axis)->measured->arguments;
        const tr_argument *path = tr_arguments_of(given, "line").items[0];
        const tr_shape first = tr_shape_of(given);
        double along = point->position;
        const tr_shape line = tr_path_stretch(&first, path->numbers, path->count, &along);
        const tr_point step = {line.to.x - line.from.x, line.to.y - line.from.y};
        const double part = along / fmax(hypot(step.x, step.y), G_MINDOUBLE);
        screen = tr_viewport_to_screen(
            tr_view_get_viewport(self->session->view),
            (tr_point){line.from.x + part * step.x, line.from.y + part * step.y});
    }
    tr_view_point_along(self->session->view, point ? point->position : NAN);
    tr_view_point_at(self->session->view, screen);
}

static void moved(TrProfilePlot *self, double x, double y)
{
    self->pointer = (tr_point){x, y};
    if (self->axis == TR_AXIS_DEFAULT)
        point_along_line(self);
}

static void left(TrProfilePlot *self)
{
    moved(self, NAN, NAN);
}

static tr_range zoomed(tr_range range, double anchor, double factor)
{
    return tr_range_part(range, anchor - anchor * factor, anchor + (1 - anchor) * factor);
}

/* Without Ctrl, a plot on the image's axis leaves the wheel to the image. */
static gboolean scrolled(TrProfilePlot *self, G_GNUC_UNUSED double dx, double dy,
                         GtkEventControllerScroll *controller)
{
    const double factor = 1 / tr_scrolled_zoom(controller, dy);
    const tr_point anchor =
        isnan(self->pointer.x) ? (tr_point){0.5, 0.5} : fractions_at(self, self->pointer);
    if (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller)) &
        GDK_CONTROL_MASK) {
        const tr_range values = zoomed(shown_values(self), anchor.y, factor);
        tr_plots_lock(self->plots, self->axis, &values);
        return TRUE;
    }
    if (self->axis != TR_AXIS_DEFAULT)
        return FALSE;
    const tr_range shown = zoomed(tr_plots_positions(self->plots, self->axis), anchor.x, factor);
    tr_plots_zoom(self->plots, &shown);
    return TRUE;
}

static void drag_began(TrProfilePlot *self)
{
    self->before_drag = tr_plots_positions(self->plots, self->axis);
}

static void dragged(TrProfilePlot *self, double dx)
{
    const double shift = dx / gtk_widget_get_width(GTK_WIDGET(self));
    const tr_range shown = tr_range_part(self->before_drag, -shift, 1 - shift);
    if (tr_plots_side(self->plots, self->axis)->zoomed)
        tr_plots_zoom(self->plots, &shown);
}

static void pressed(TrProfilePlot *self, int presses)
{
    if (presses != 2)
        return;
    tr_plots_lock(self->plots, self->axis, NULL);
    tr_plots_zoom(self->plots, NULL);
}

static void add_controls(TrProfilePlot *self)
{
    GtkWidget *plot = GTK_WIDGET(self);
    tr_add_controller(plot, gtk_event_controller_motion_new(), self, "motion", G_CALLBACK(moved),
                      "enter", G_CALLBACK(moved), "leave", G_CALLBACK(left), NULL);
    gtk_event_controller_set_propagation_phase(
        tr_add_controller(plot,
                          gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                          self, "scroll", G_CALLBACK(scrolled), NULL),
        GTK_PHASE_CAPTURE);
    tr_add_controller(plot, gtk_gesture_click_new(), self, "pressed", G_CALLBACK(pressed), NULL);
    if (self->axis != TR_AXIS_DEFAULT)
        tr_navigation_attach(plot, self->session, self->axis);
    else
        tr_add_controller(plot, gtk_gesture_drag_new(), self, "drag-begin", G_CALLBACK(drag_began),
                          "drag-update", G_CALLBACK(dragged), NULL);
}

static void describe(gpointer data)
{
    TrProfilePlot *self = data;
    const char *name = self->axis == TR_AXIS_ROWS                       ? _("Row profile")
                       : self->axis == TR_AXIS_COLUMNS                  ? _("Column profile")
                       : tr_plots_shape(self->plots) == TR_SHAPE_RADIAL ? _("Radial profile")
                                                                        : _("Line profile");
    gtk_accessible_update_property(data, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    tr_widget_set_class(data, "stale", tr_plots_are_stale(self->plots));
}

GtkWidget *tr_profile_plot_new(TrSession *session, tr_axis axis)
{
    TrProfilePlot *self = g_object_new(tr_profile_plot_get_type(), NULL);
    GtkWidget *widget = GTK_WIDGET(self);
    self->session = g_object_ref(session);
    self->plots = session->plots;
    self->axis = axis;
    self->pointer = TR_NO_CURSOR;
    add_controls(self);
    tr_cursor_drag_attach(widget, session, axis);
    tr_redraw_on(session, "changed", widget);
    tr_watch(session, "numbers", self, describe, self);
    return widget;
}

static void finalize(GObject *object)
{
    g_object_unref(TR_PROFILE_PLOT(object)->session);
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
