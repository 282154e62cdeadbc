/* Laid out by hand, since the profiles must be exactly as long as the canvas and in line with it.
 */
#include "app/canvas/canvas.h"
#include "app/plots/plot_controls.h"
#include "app/plots/profile_plot.h"
#include "app/plots/shape_summary.h"
#include "app/shell/shell.h"
#include "app/sidebar/timing_chart.h"

#define EDGE 16
#define ROWS_TITLE 16 /* how far the row profile's title reaches into the corner */
#define LEAST_CANVAS 100

G_DECLARE_FINAL_TYPE(TrStage, tr_stage, TR, STAGE, GtkWidget)

struct _TrStage {
    GtkWidget parent;
    GtkWidget *canvas;
    GtkWidget *columns;
    GtkWidget *rows;
    GtkWidget *shape;   /* in place of both, for a line or rings */
    GtkWidget *summary; /* in place of the rows, for a line or rings */
    GtkWidget *corner;  /* the live timing, above the plots' controls */
    TrPlots *plots;
};

G_DEFINE_TYPE(TrStage, tr_stage, GTK_TYPE_WIDGET)

static int least_size(GtkWidget *widget, GtkOrientation orientation)
{
    int least;
    gtk_widget_measure(widget, orientation, -1, &least, NULL, NULL, NULL);
    return least;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, G_GNUC_UNUSED int for_size,
                    int *minimum, int *natural, int *minimum_baseline, int *natural_baseline)
{
    *minimum = *natural =
        LEAST_CANVAS + 2 * EDGE +
        (orientation == GTK_ORIENTATION_HORIZONTAL ? 2 * TR_PLOT_SIDE_MARGIN : 0) +
        least_size(TR_STAGE(widget)->corner, orientation);
    *minimum_baseline = *natural_baseline = -1;
}

static void place(GtkWidget *child, GtkAllocation box)
{
    if (!gtk_widget_get_visible(child))
        return;
    /* GTK insists that a widget is measured before it is placed. */
    least_size(child, GTK_ORIENTATION_HORIZONTAL);
    gtk_widget_size_allocate(child, &box, -1);
}

static void allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    TrStage *self = TR_STAGE(widget);
    const int corner_width = least_size(self->corner, GTK_ORIENTATION_HORIZONTAL);
    const int corner_height = least_size(self->corner, GTK_ORIENTATION_VERTICAL);
    const int rows_width = MAX(MIN(width / 5, 260), corner_width);
    const int columns_height =
        MAX(MIN(height / 4, 260), corner_height - TR_PLOT_END_MARGIN + ROWS_TITLE);
    const int rows_x = width - EDGE - rows_width;
    const int columns_y = height - TR_PLOT_END_MARGIN - columns_height;
    const int canvas_width = rows_x - TR_PLOT_SIDE_MARGIN - EDGE;
    const int canvas_height = columns_y - TR_PLOT_END_MARGIN - EDGE;
    place(self->canvas, (GtkAllocation){EDGE, EDGE, canvas_width, canvas_height});
    place(self->columns, (GtkAllocation){EDGE, columns_y, canvas_width, columns_height});
    place(self->shape, (GtkAllocation){EDGE, columns_y, canvas_width, columns_height});
    place(self->rows, (GtkAllocation){rows_x, EDGE, rows_width, canvas_height});
    place(self->summary, (GtkAllocation){rows_x, EDGE, rows_width, canvas_height});
    place(self->corner, (GtkAllocation){rows_x, columns_y + ROWS_TITLE, rows_width,
                                        columns_height + TR_PLOT_END_MARGIN - ROWS_TITLE});
}

static GtkWidget *adopt(TrStage *self, GtkWidget *child)
{
    gtk_widget_set_parent(child, GTK_WIDGET(self));
    return child;
}

/* The canvas keeps its size whatever the shape, or it would move under a drag that changes that. */
static void show_plots(gpointer data)
{
    TrStage *self = data;
    const bool region = tr_plots_shape(self->plots) == TR_SHAPE_REGION;
    gtk_widget_set_visible(self->columns, region);
    gtk_widget_set_visible(self->shape, !region);
    gtk_widget_set_visible(self->rows, region);
    gtk_widget_set_visible(self->summary, !region);
}

GtkWidget *tr_stage_new(TrSession *session)
{
    TrStage *self = g_object_new(tr_stage_get_type(), "hexpand", TRUE, "vexpand", TRUE, "overflow",
                                 GTK_OVERFLOW_HIDDEN, NULL);
    self->plots = session->plots;
    self->canvas = adopt(self, tr_canvas_new(session));
    self->columns = adopt(self, tr_profile_plot_new(session, TR_AXIS_COLUMNS));
    self->rows = adopt(self, tr_profile_plot_new(session, TR_AXIS_ROWS));
    self->shape = adopt(self, tr_profile_plot_new(session, TR_AXIS_DEFAULT));
    self->summary = adopt(self, tr_shape_summary_new(session));
    self->corner = adopt(self, gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
    tr_append(self->corner, tr_timing_chart_new(session));
    tr_append(self->corner, tr_plot_controls_new(session));
    tr_watch(session->plots, "changed", self, show_plots, self);
    return GTK_WIDGET(self);
}

static void dispose(GObject *object)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(object)));)
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(tr_stage_parent_class)->dispose(object);
}

static void tr_stage_class_init(TrStageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    GTK_WIDGET_CLASS(klass)->measure = measure;
    GTK_WIDGET_CLASS(klass)->size_allocate = allocate;
}

static void tr_stage_init(G_GNUC_UNUSED TrStage *self)
{
}
