#include "app/lab/lab_page.h"

#include "app/widgets/widgets.h"

tr_words tr_lab_say_device(const TrLab *lab, const char *id)
{
    const tr_device_list *devices = tr_device_choice_get_list(lab->session->devices);
    for (uint32_t i = 0; i < devices->count; i++)
        if (g_str_equal(devices->devices[i].id, id))
            return tr_say_device(devices, i);
    return tr_say("%s", id);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer index)
{
    const tr_plot_theme theme = tr_plot_theme_of(GTK_WIDGET(area));
    tr_plot_set_colour(cr, tr_lab_colour(&theme, GPOINTER_TO_UINT(index)), 1);
    cairo_rectangle(cr, 0, floor(height / 2.0) - 1, width, 3);
    cairo_fill(cr);
}

static GtkWidget *heading_new(const char *text, bool coloured, uint32_t index)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    if (coloured) {
        GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", 16, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch,
                                       GUINT_TO_POINTER(index), NULL);
        gtk_box_append(GTK_BOX(box), swatch);
    }
    gtk_box_append(GTK_BOX(box), tr_label_new(text, ""));
    return box;
}

/* The median at the right-hand end of the chart, if the curve has got there. */
static GtkWidget *time_new(const tr_lab_chart *chart, uint32_t device, uint32_t variant)
{
    const tr_lab_point *points[TR_LAB_MOST_PLACES];
    const uint32_t count = tr_lab_chart_curve(chart, device, variant, points);
    const tr_lab_point *last = count > 0 ? points[count - 1] : NULL;
    const bool there = last && last->size.width == chart->largest.width &&
                       (!chart->view.against_cost || last->setting == chart->view.setting);
    GtkWidget *label = tr_label_new(tr_say_duration(there ? last->median_ms : NAN).text, "numeric");
    g_object_set(label, "xalign", 1.0, "width-request", 64, NULL);
    if (there) {
        g_autofree char *spread =
            g_strdup_printf(_("Half of %u runs took from %s to %s"), last->iterations,
                            tr_say_duration(last->q1_ms).text, tr_say_duration(last->q3_ms).text);
        gtk_widget_set_tooltip_text(label, spread);
    }
    return label;
}

static GtkWidget *table_new(const TrLab *lab)
{
    const tr_lab_chart chart = tr_lab_current_chart(lab);
    const tr_lab_experiment *experiment = lab->report.experiment;
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 3, "column-spacing", 14, NULL);
    tr_words title = tr_say("%s", experiment->compares_devices ? _("Time")
                                  : experiment->by_wall_clock  ? _("Wall time")
                                                               : _("Kernel time"));
    if (chart.device_count > 0)
        title = tr_say(_("%s at %u×%u"), title.text, chart.largest.width, chart.largest.height);
    if (chart.view.against_cost)
        title = tr_say("%s, %s", title.text, chart.view.setting->name);
    gtk_grid_attach(grid, tr_label_new(title.text, "dim-label"), 0, 0, 2, 1);
    for (uint32_t device = 0; device < chart.device_count; device++) {
        GtkWidget *heading = heading_new(tr_lab_say_device(lab, chart.devices[device]).text,
                                         experiment->compares_devices, device);
        gtk_widget_set_halign(heading, GTK_ALIGN_END);
        gtk_grid_attach(grid, heading, 2 + (int)device, 0, 1, 1);
    }
    for (uint32_t variant = 0; variant < chart.variant_count; variant++) {
        const int row = 1 + (int)variant;
        const char *summary = tr_lab_variant_summary(experiment->variants[variant]);
        GtkWidget *meaning = tr_label_new(summary, "dim-label");
        g_object_set(meaning, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, "tooltip-text",
                     summary, NULL);
        gtk_grid_attach(
            grid, heading_new(chart.variants[variant], !experiment->compares_devices, variant), 0,
            row, 1, 1);
        gtk_grid_attach(grid, meaning, 1, row, 1, 1);
        for (uint32_t device = 0; device < chart.device_count; device++)
            gtk_grid_attach(grid, time_new(&chart, device, variant), 2 + (int)device, row, 1, 1);
    }
    return GTK_WIDGET(grid);
}

static bool same_trouble(const tr_lab_point *a, const tr_lab_point *b)
{
    return a->status == b->status && a->variant == b->variant && g_str_equal(a->device, b->device);
}

/* The point that stands for its variant's trouble on its device: the first. */
static bool is_first_trouble(const tr_lab_report *report, const tr_lab_point *point)
{
    const tr_lab_point *first = report->points;
    while (!same_trouble(first, point))
        first++;
    return point->status != TR_LAB_TIMED && first == point;
}

static bool share_a_remark(const tr_lab_point *a, const tr_lab_point *b)
{
    return a->status == b->status && a->size.width == b->size.width &&
           g_str_equal(a->device, b->device) && g_str_equal(a->reason, b->reason);
}

/* Names every variant with this point's trouble; NULL if an earlier point has done so. */
static char *remark_on(const TrLab *lab, const tr_lab_point *point)
{
    const tr_lab_report *report = &lab->report;
    g_autoptr(GString) names = g_string_new("");
    for (const tr_lab_point *each = report->points; each < report->points + report->count; each++) {
        if (!share_a_remark(each, point) || !is_first_trouble(report, each))
            continue;
        if (each < point)
            return NULL;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", each->variant);
    }
    const char *what = point->status == TR_LAB_CANNOT_RUN ? _("Cannot run")
                       : point->status == TR_LAB_WRONG    ? _("Wrong, and not timed")
                                                          : _("Failed");
    const bool always =
        point->status == TR_LAB_CANNOT_RUN && point->size.width == report->points[0].size.width;
    const tr_words size =
        tr_say(point->status == TR_LAB_CANNOT_RUN ? _(" from %u×%u") : _(" at %u×%u"),
               point->size.width, point->size.height);
    return g_strdup_printf(_("%s on %s%s: %s (%s)"), what,
                           tr_lab_say_device(lab, point->device).text, always ? "" : size.text,
                           names->str, point->reason);
}

GtkWidget *tr_lab_legend_new(const TrLab *lab)
{
    const tr_lab_report *report = &lab->report;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_box_append(GTK_BOX(box), table_new(lab));
    for (size_t i = 0; i < report->count; i++) {
        const tr_lab_point *point = &report->points[i];
        g_autofree char *remark = is_first_trouble(report, point) ? remark_on(lab, point) : NULL;
        const char *style = point->status == TR_LAB_CANNOT_RUN ? "caption dim-label" : "error";
        if (remark)
            gtk_box_append(GTK_BOX(box), tr_paragraph_new(remark, style));
    }
    if (lab->note) {
        g_autofree char *note = g_strdup_printf(_("Note: %s"), lab->note);
        gtk_box_append(GTK_BOX(box), tr_paragraph_new(note, "caption dim-label"));
    }
    return box;
}
